package dev.offload.internal.runtime.codec;

import dev.offload.internal.runtime.codec.formatone.Graph;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;

/**
 * The copy of a hash set or map whose keys would fall into another order here. It keeps the sender's, and is still
 * known as unordered when it is passed on.
 */
public interface SentOrder {
    /** What the original was rebuilt in. */
    Container container();

    /** For a map. */
    final class OfMap extends LinkedHashMap<Object, Object> implements SentOrder {
        private final Container container;

        OfMap(Container container) {
            this.container = container;
        }

        @Override
        public Container container() {
            return container;
        }

        /** A user's own files should not name this class, but format 1 must still see it. */
        private Object writeReplace() {
            return Graph.isWriting() ? this : new LinkedHashMap<>(this);
        }
    }

    /** For a set. */
    final class OfSet extends LinkedHashSet<Object> implements SentOrder {
        private final Container container;

        OfSet(Container container) {
            this.container = container;
        }

        @Override
        public Container container() {
            return container;
        }

        private Object writeReplace() {
            return Graph.isWriting() ? this : new LinkedHashSet<>(this);
        }
    }
}
