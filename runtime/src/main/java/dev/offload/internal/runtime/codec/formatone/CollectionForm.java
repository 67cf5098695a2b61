package dev.offload.internal.runtime.codec.formatone;

import dev.offload.internal.runtime.codec.collections.CanonicalOrder;
import dev.offload.internal.runtime.codec.collections.Container;
import dev.offload.internal.runtime.codec.collections.Filling;
import dev.offload.internal.runtime.codec.collections.Traits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A collection or map that is rebuilt in a {@link Container}. A map is written as its keys, then its values. */
final class CollectionForm implements Form {
    @Override
    public void write(Graph graph, Object value) {
        Container container = Container.of(value);
        graph.out.writeByte(container.code);
        graph.out.writeBoolean(Traits.isUnmodifiable(value));
        if (container.isSorted()) {
            graph.write(value instanceof SortedMap<?, ?> map ? map.comparator() : ((SortedSet<?>) value).comparator());
        }
        if (value instanceof Map<?, ?> map) {
            List<? extends Map.Entry<?, ?>> entries = snapshot(map.entrySet(), value, Map.Entry::getKey);
            graph.out.writeVarInt(entries.size(), true);
            for (Map.Entry<?, ?> entry : entries) {
                graph.write(entry.getKey());
            }
            for (Map.Entry<?, ?> entry : entries) {
                graph.write(entry.getValue());
            }
        } else {
            List<?> elements = snapshot((Collection<?>) value, value, element -> element);
            graph.out.writeVarInt(elements.size(), true);
            for (Object element : elements) {
                graph.write(element);
            }
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    public Object read(Graph graph) {
        Container container = Container.ofCode(graph.in.readByte());
        boolean unmodifiable = graph.in.readBoolean();
        long backReferences = graph.backReferences();
        Object copy = container.create(container.isSorted() ? (Comparator<Object>) graph.read() : null);
        Object result = unmodifiable ? Container.unmodifiable(copy) : copy;
        graph.announce(result);
        int size = graph.in.readVarInt(true);
        if (copy instanceof List) {
            readInto((List<@Nullable Object>) copy, size, graph);
            return result;
        }
        List<@Nullable Object> keys = readInto(new ArrayList<>(), size, graph);
        boolean keysMayBeIncomplete = graph.backReferences() != backReferences;
        Filling filling = new Filling(copy, keys, readInto(new ArrayList<>(), copy instanceof Map ? size : 0, graph));
        if (keysMayBeIncomplete) {
            filling.fillProvisionally(graph::repairLater);
        } else {
            filling.fill();
        }
        return result;
    }

    private static <T> List<T> snapshot(Collection<T> items, Object owner, Function<T, @Nullable Object> keyOf) {
        List<T> snapshot = new ArrayList<>(items);
        return snapshot.size() > 1 && Traits.isUnordered(owner)
                ? CanonicalOrder.FORMAT_ONE.sort(snapshot, keyOf)
                : snapshot;
    }

    private static List<@Nullable Object> readInto(List<@Nullable Object> list, int count, Graph graph) {
        for (int i = 0; i < count; i++) {
            list.add(graph.read());
        }
        return list;
    }
}
