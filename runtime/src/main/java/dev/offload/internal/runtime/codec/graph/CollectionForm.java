package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.collections.CanonicalOrder;
import dev.offload.internal.runtime.codec.collections.Container;
import dev.offload.internal.runtime.codec.collections.HashTable;
import dev.offload.internal.runtime.codec.collections.Traits;
import dev.offload.internal.runtime.codec.types.Parts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/**
 * A collection or map that is rebuilt in a {@link Container}. Its parts are a sorted one's comparator, its elements or
 * keys, and a map's values, in the order that the sender sees.
 */
final class CollectionForm implements Form {
    // Stored format: the flags are fixed.
    static final int UNMODIFIABLE = 1;
    static final int UNORDERED = 2;
    static final int EXACT_CLASS = 4;
    static final int HAS_TABLE = 8;

    @Override
    public Parts write(GraphWriter writer, Object value) {
        Object original = value instanceof HashBases.Twin twin ? twin.table() : value;
        Container container = Container.of(original);
        boolean unordered = Traits.isUnordered(original);
        HashTable table = writer.canonical ? null : HashTable.of(original, container);
        writer.out.writeByte(Tag.COLLECTION);
        writer.out.writeByte(container.code);
        writer.out.writeByte((Traits.isUnmodifiable(original) ? UNMODIFIABLE : 0)
                | (unordered ? UNORDERED : 0)
                | (value instanceof HashBases.Twin ? EXACT_CLASS : 0)
                | (table != null ? HAS_TABLE : 0));
        if (table != null) {
            writer.out.writeVarInt(table.buckets(), true);
            writer.out.writeFloat(table.loadFactor());
        }
        if (unordered) {
            writer.noteHashOrder();
        }
        List<@Nullable Object> parts = new ArrayList<>();
        if (container.isSorted()) {
            parts.add(
                    original instanceof SortedMap<?, ?> map
                            ? map.comparator()
                            : ((SortedSet<?>) original).comparator());
        }
        boolean sort = unordered && writer.canonical;
        if (original instanceof Map<?, ?> map) {
            List<? extends Map.Entry<?, ?>> entries = entriesOf(map, sort);
            writer.out.writeVarInt(entries.size(), true);
            entries.forEach(entry -> parts.add(entry.getKey()));
            entries.forEach(entry -> parts.add(entry.getValue()));
        } else {
            Collection<?> elements = (Collection<?>) original;
            int before = parts.size();
            parts.addAll(sort ? inCanonicalOrder(writer, elements) : elements);
            writer.out.writeVarInt(parts.size() - before, true);
        }
        return new Parts(parts.toArray(), Parts.NO_SLOTS, container.isSorted() ? 1 : 0, false);
    }

    private static List<? extends Map.Entry<?, ?>> entriesOf(Map<?, ?> map, boolean sort) {
        List<? extends Map.Entry<?, ?>> entries = new ArrayList<>(map.entrySet());
        return sort ? CanonicalOrder.CURRENT.sort(entries, Map.Entry::getKey, Map.Entry::getValue) : entries;
    }

    /** A map's keys and values stay in step, and its values are not mistaken for those under other keys. */
    private static Collection<?> inCanonicalOrder(GraphWriter writer, Collection<?> elements) {
        Map<?, ?> map = Traits.mapBehind(elements);
        if (!(elements instanceof Set)) {
            if (map == null) {
                return elements;
            }
            List<? extends Map.Entry<?, ?>> entries = entriesOf(map, true);
            writer.out.writeLong(entries.stream()
                    .mapToLong(entry -> CanonicalOrder.CURRENT.quickHash(entry.getKey()))
                    .sum());
            return entries.stream().map(Map.Entry::getValue).toList();
        }
        if (map != null && elements.getClass() == map.keySet().getClass()) {
            return entriesOf(map, true).stream().map(Map.Entry::getKey).toList();
        }
        return CanonicalOrder.CURRENT.sort(elements, element -> element, element -> null);
    }
}
