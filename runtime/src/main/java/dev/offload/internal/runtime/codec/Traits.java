package dev.offload.internal.runtime.codec;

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
import java.util.Properties;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/** Finds out what a collection or map of the JDK does not declare, without changing it. */
final class Traits {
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

    private Traits() {}

    static boolean isUnordered(Object original) {
        Class<?> nest = original.getClass().getNestHost();
        if (nest == AbstractMap.class) {
            // Map.of inherits its keySet and values.
            return isUnmodifiable(original);
        }
        return UNORDERED_NESTS.contains(nest) && !(original instanceof List);
    }

    static boolean isUnmodifiable(Object original) {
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
