package dev.offload.internal.runtime.codec.formatone;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** An array of objects. */
record ArrayForm(Class<?> elementType) implements Form {
    @Override
    public void write(Graph graph, Object value) {
        Object[] array = (Object[]) value;
        graph.out.writeVarInt(array.length, true);
        for (Object element : array) {
            graph.write(element);
        }
    }

    @Override
    public Object read(Graph graph) {
        @Nullable Object[] array = (Object[]) Array.newInstance(elementType, graph.in.readVarInt(true));
        graph.announce(array);
        for (int i = 0; i < array.length; i++) {
            array[i] = graph.read();
        }
        return array;
    }
}
