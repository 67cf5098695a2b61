package dev.offload.internal.runtime.codec;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystems;
import java.nio.file.Path;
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
            // Trying setValue would write to the user's map.
            String name = value.getClass().getName();
            graph.out.writeBoolean(name.endsWith("KeyValueHolder") || name.contains("Unmodifiable"));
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

    static final class PathForm implements Form {
        static String textOf(Path path) {
            if (!path.getFileSystem().equals(FileSystems.getDefault())) {
                throw new Failure(path + " is not on the default file system");
            }
            return path.toString();
        }

        @Override
        public void write(Graph graph, Object value) {
            graph.out.writeString(textOf((Path) value));
        }

        @Override
        public Object read(Graph graph) {
            return Path.of(graph.in.readString());
        }

        @Override
        public boolean isTracked() {
            return false;
        }
    }

    /** Keeps everything but the mark, the bytes outside the position and the limit included. */
    static final class ByteBufferForm implements Form {
        @Override
        public void write(Graph graph, Object value) {
            ByteBuffer buffer = (ByteBuffer) value;
            byte[] content = new byte[buffer.capacity()];
            buffer.duplicate().clear().get(content);
            Plain.BYTES.write(graph.out, content);
            graph.out.writeBoolean(buffer.isDirect());
            graph.out.writeBoolean(buffer.isReadOnly());
            graph.out.writeBoolean(buffer.order().equals(ByteOrder.BIG_ENDIAN));
            graph.out.writeVarInt(buffer.limit(), true);
            graph.out.writeVarInt(buffer.position(), true);
        }

        @Override
        public Object read(Graph graph) {
            byte[] content = (byte[]) Plain.BYTES.read(graph.in);
            ByteBuffer buffer = graph.in.readBoolean()
                    ? ByteBuffer.allocateDirect(content.length).put(content)
                    : ByteBuffer.wrap(content);
            return (graph.in.readBoolean() ? buffer.asReadOnlyBuffer() : buffer)
                    .order(graph.in.readBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN)
                    .limit(graph.in.readVarInt(true))
                    .position(graph.in.readVarInt(true));
        }
    }
}
