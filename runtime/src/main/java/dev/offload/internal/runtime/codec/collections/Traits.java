package dev.offload.internal.runtime.codec.collections;

import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.Slot;
import java.lang.reflect.Modifier;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Finds out what a collection or map of the JDK does not declare, without changing it. */
public final class Traits {
    /** Listed, because spliterators would call the views of an {@code EnumMap} unordered too. */
    private static final Set<Class<?>> UNORDERED_NESTS = Set.of(
            HashSet.class,
            HashMap.class,
            ConcurrentHashMap.class,
            IdentityHashMap.class,
            WeakHashMap.class,
            Hashtable.class,
            Properties.class,
            Set.of().getClass().getNestHost());

    private static final ClassValue<Optional<Slot>> MAP_OF_VIEW = new ClassValue<>() {
        @Override
        protected Optional<Slot> computeValue(Class<?> type) {
            return Classes.stateOf(type)
                    .filter(field -> Map.class.isAssignableFrom(field.getType()))
                    .findFirst()
                    .map(Slot::new);
        }
    };

    private Traits() {}

    public static boolean isUnordered(Object original) {
        Class<?> nest = original.getClass().getNestHost();
        if (original instanceof SentOrder
                || (nest == LinkedHashMap.class && mapBehind(original) instanceof SentOrder)) {
            return true;
        }
        if (nest == AbstractMap.class) {
            // Map.of inherits its keySet and values.
            return isUnmodifiable(original);
        }
        return UNORDERED_NESTS.contains(nest) && !(original instanceof List);
    }

    /** The map whose keys, values or entries this is a view of, if it is one. */
    public static @Nullable Map<?, ?> mapBehind(Object view) {
        return MAP_OF_VIEW
                .get(view.getClass())
                .map(slot -> (Map<?, ?>) slot.get(view))
                .orElse(null);
    }

    public static boolean isUnmodifiable(Object original) {
        if (Modifier.isPublic(original.getClass().getModifiers())) {
            return false;
        }
        try {
            if (original instanceof List<?> list) {
                list.addAll(List.of());
            } else {
                Collection<?> elements = original instanceof Map<?, ?> map ? map.keySet() : (Collection<?>) original;
                elements.iterator().remove();
            }
            return false;
        } catch (IllegalStateException nothingToRemove) {
            return false;
        } catch (UnsupportedOperationException refused) {
            return true;
        }
    }

    /** Trying setValue would write to the user's map. */
    public static boolean isUnmodifiableEntry(Class<?> entry) {
        String name = entry.getName();
        return name.endsWith("KeyValueHolder") || name.contains("Unmodifiable");
    }

    @SuppressWarnings("unchecked")
    static boolean isAccessOrdered(Object linkedMap) {
        Map<Object, Object> probe = (Map<Object, Object>) ((LinkedHashMap<?, ?>) linkedMap).clone();
        probe.clear();
        probe.put("touched", true);
        probe.put("untouched", false);
        probe.put("touched", true);
        return probe.keySet().iterator().next().equals("untouched");
    }
}
