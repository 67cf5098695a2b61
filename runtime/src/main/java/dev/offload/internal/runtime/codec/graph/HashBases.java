package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Slot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Copies the inherited part of a subclass of a hash table as a plain table, so that it keeps its order, has an identity
 * without one, and is mended after a cycle. None of the subclass's methods is called.
 */
final class HashBases {
    /** A plain table that shares the content of a subclass's object. */
    record Twin(Object table) {}

    private static final List<Class<?>> BASES = List.of(
            LinkedHashMap.class,
            HashMap.class,
            LinkedHashSet.class,
            HashSet.class,
            ConcurrentHashMap.class,
            Hashtable.class);

    private static final Set<String> CACHED_VIEWS = Set.of("keySet", "values", "entrySet");

    private static final ClassValue<List<Slot>> STATE = new ClassValue<>() {
        @Override
        protected List<Slot> computeValue(Class<?> base) {
            return Classes.lineage(base).stream()
                    .flatMap(Classes::instanceFields)
                    .filter(field -> !CACHED_VIEWS.contains(field.getName()))
                    .map(Slot::new)
                    .toList();
        }
    };

    private HashBases() {}

    /** {@code Properties} keeps nothing in its base. */
    static @Nullable Class<?> of(Class<?> type) {
        return BASES.stream()
                .filter(base -> base.isAssignableFrom(type) && !Properties.class.isAssignableFrom(type))
                .findFirst()
                .orElse(null);
    }

    static Twin twinOf(Object value, Class<?> base) throws ReflectiveOperationException {
        Object twin = base.getConstructor().newInstance();
        copyState(value, twin, base);
        return new Twin(twin);
    }

    static void adopt(Object copy, Class<?> base, Object twin, GraphReader reader) {
        copyState(twin, copy, base);
        List<@Nullable Object> adopted = stateOf(twin, base);
        reader.repairLater(() -> {
            if (!stateOf(twin, base).equals(adopted)) {
                copyState(twin, copy, base);
            }
        });
    }

    private static List<@Nullable Object> stateOf(Object table, Class<?> base) {
        List<@Nullable Object> state = new ArrayList<>();
        STATE.get(base).forEach(slot -> state.add(slot.get(table)));
        return state;
    }

    private static void copyState(Object from, Object to, Class<?> base) {
        STATE.get(base).forEach(slot -> slot.set(to, slot.get(from)));
    }
}
