package dev.offload.internal.runtime.codec.collections;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.types.Slot;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The size of one of the JDK's hash tables. With the same size and the same hashes, a copy has the same order. */
public record HashTable(int buckets, float loadFactor) {
    private static final HashTable DEFAULT = new HashTable(16, 0.75f);

    /** A chain is searched from its start, which beyond this takes too long. */
    private static final int LONGEST_CHAIN = 256;

    private static final Slot MAP_OF_SET = Slot.of(HashSet.class, "map");
    private static final Slot MAP_TABLE = Slot.of(HashMap.class, "table");
    private static final Slot MAP_THRESHOLD = Slot.of(HashMap.class, "threshold");
    private static final Slot MAP_LOAD_FACTOR = Slot.of(HashMap.class, "loadFactor");
    private static final Slot CONCURRENT_TABLE = Slot.of(ConcurrentHashMap.class, "table");
    private static final Slot OLD_TABLE = Slot.of(Hashtable.class, "table");
    private static final Slot OLD_LOAD_FACTOR = Slot.of(Hashtable.class, "loadFactor");

    /** Null unless the container is such a table. */
    public static @Nullable HashTable of(Object original, Container container) {
        return switch (container) {
            case HASH_SET, HASH_MAP -> {
                Object map = mapOf(original);
                // Until the first key comes, the threshold holds the size that was asked for.
                int asked = (int) requireNonNull(MAP_THRESHOLD.get(map));
                yield new HashTable(lengthOf(MAP_TABLE.get(map), asked > 0 ? asked : DEFAULT.buckets), (float)
                        requireNonNull(MAP_LOAD_FACTOR.get(map)));
            }
            case CONCURRENT_SET, CONCURRENT_MAP ->
                new HashTable(lengthOf(CONCURRENT_TABLE.get(mapOf(original)), DEFAULT.buckets), DEFAULT.loadFactor);
            case HASHTABLE ->
                new HashTable(
                        lengthOf(OLD_TABLE.get(original), 1), (float) requireNonNull(OLD_LOAD_FACTOR.get(original)));
            default -> null;
        };
    }

    public @SuppressWarnings("JdkObsolete") // A copy has the class of its original.
    Object create(Container container) {
        return switch (container) {
            case HASH_SET -> new HashSet<>(buckets, loadFactor);
            case HASH_MAP -> new HashMap<>(buckets, loadFactor);
            // These take the number of keys, and round up.
            case CONCURRENT_SET -> ConcurrentHashMap.newKeySet(buckets / 2);
            case CONCURRENT_MAP -> new ConcurrentHashMap<>(buckets / 2);
            default -> new Hashtable<>(buckets, loadFactor);
        };
    }

    public static boolean hasOrder(Object filled, List<@Nullable Object> keys) {
        Iterator<?> actual = (filled instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) filled).iterator();
        for (Object key : keys) {
            if (!actual.hasNext() || actual.next() != key) {
                return false;
            }
        }
        return true;
    }

    /**
     * Gives a small table the order of the keys, by putting all its nodes into one bucket. That is a valid table, which
     * grows again as usual. It serves the classes that no linked one can stand in for.
     */
    public static void chain(Object filled, List<@Nullable Object> keys) {
        if (keys.size() > LONGEST_CHAIN) {
            return;
        }
        Object map = mapOf(filled);
        Slot table = map instanceof HashMap ? MAP_TABLE : map instanceof Hashtable ? OLD_TABLE : CONCURRENT_TABLE;
        Class<?> nodeClass = table.field.getType().getComponentType();
        Slot next = Slot.of(nodeClass, "next");
        IdentityHashMap<Object, Object> nodes = new IdentityHashMap<>();
        for (Object first : (Object[]) requireNonNull(table.get(map))) {
            for (Object node = first; node != null; node = next.get(node)) {
                if (node.getClass() != nodeClass) {
                    return;
                }
                nodes.put(((Map.Entry<?, ?>) node).getKey(), node);
            }
        }
        // A hook may have changed the table.
        if (nodes.size() != keys.size() || !nodes.keySet().containsAll(keys)) {
            return;
        }
        @Nullable Object[] bucket = (Object[]) Array.newInstance(nodeClass, 1);
        for (int i = keys.size() - 1; i >= 0; i--) {
            Object node = requireNonNull(nodes.get(keys.get(i)));
            next.set(node, bucket[0]);
            bucket[0] = node;
        }
        table.set(map, bucket);
    }

    private static Object mapOf(Object table) {
        if (table instanceof ConcurrentHashMap.KeySetView<?, ?> view) {
            return view.getMap();
        }
        return table instanceof HashSet ? requireNonNull(MAP_OF_SET.get(table)) : table;
    }

    private static int lengthOf(@Nullable Object table, int otherwise) {
        return table == null ? otherwise : Array.getLength(table);
    }
}
