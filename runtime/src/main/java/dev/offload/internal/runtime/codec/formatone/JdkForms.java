package dev.offload.internal.runtime.codec.formatone;

import dev.offload.internal.runtime.codec.collections.Traits;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Optional;

/** Forms for everyday JDK types that are not serializable. */
final class JdkForms {
    private JdkForms() {}

    static final class OptionalForm implements Form {
        @Override
        public void write(Graph graph, Object value) {
            graph.write(((Optional<?>) value).orElse(null));
        }

        @Override
        public Object read(Graph graph) {
            return Optional.ofNullable(graph.read());
        }

        @Override
        public boolean isBuiltLast(Object value) {
            return true;
        }
    }

    /** What {@code Map.entry} returns, or an entry of a map. */
    static final class EntryForm implements Form {
        @Override
        public void write(Graph graph, Object value) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            graph.out.writeBoolean(Traits.isUnmodifiableEntry(entry.getClass()));
            graph.write(entry.getKey());
            graph.write(entry.getValue());
        }

        @Override
        public Object read(Graph graph) {
            boolean unmodifiable = graph.in.readBoolean();
            Object key = graph.read();
            Object value = graph.read();
            return unmodifiable
                    ? new AbstractMap.SimpleImmutableEntry<>(key, value)
                    : new AbstractMap.SimpleEntry<>(key, value);
        }

        @Override
        public boolean isBuiltLast(Object value) {
            return true;
        }
    }
}
