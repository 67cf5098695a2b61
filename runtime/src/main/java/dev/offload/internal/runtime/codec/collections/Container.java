package dev.offload.internal.runtime.codec.collections;

import dev.offload.internal.runtime.codec.bytes.Failure;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The collections and maps that a copy is built in: its own class for the common ones, and the nearest for a view. */
public enum Container {
    // Stored format: the codes are fixed.
    ARRAY_LIST(1, ArrayList.class),
    LINKED_LIST(2, LinkedList.class),
    HASH_SET(3, HashSet.class),
    LINKED_SET(4, LinkedHashSet.class),
    TREE_SET(5, TreeSet.class),
    CONCURRENT_SET(6, ConcurrentHashMap.KeySetView.class),
    IDENTITY_SET(7, null),
    HASH_MAP(8, HashMap.class),
    LINKED_MAP(9, LinkedHashMap.class),
    ACCESS_ORDERED_MAP(10, null),
    TREE_MAP(11, TreeMap.class),
    CONCURRENT_MAP(12, ConcurrentHashMap.class),
    SKIP_LIST_MAP(13, ConcurrentSkipListMap.class),
    IDENTITY_MAP(14, IdentityHashMap.class),
    HASHTABLE(15, Hashtable.class);

    private static final Container[] ALL = values();

    public final int code;
    private final @Nullable Class<?> type;

    Container(int code, @Nullable Class<?> type) {
        this.code = code;
        this.type = type;
    }

    /**
     * Whether a class of the JDK is rebuilt in a container. The wrappers of {@code Collections} and {@code Arrays} are
     * not: Java serialization keeps their exact behaviour, and hands what they wrap back to the graph.
     */
    public static boolean rebuilds(Class<?> type) {
        if (ofExactly(type) != null) {
            return true;
        }
        boolean wrapper = Serializable.class.isAssignableFrom(type)
                && (type.getNestHost() == Collections.class || type.getNestHost() == Arrays.class);
        return (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
                && !Modifier.isPublic(type.getModifiers())
                && !EnumSet.class.isAssignableFrom(type)
                && !wrapper;
    }

    public static Container of(Object original) {
        if (original instanceof SentOrder copy) {
            return copy.container();
        }
        Container exact = ofExactly(original.getClass());
        if (exact == LINKED_MAP && Traits.isAccessOrdered(original)) {
            return ACCESS_ORDERED_MAP;
        }
        return exact != null ? exact : nearestTo(original);
    }

    public static Container ofCode(int code) {
        for (Container container : ALL) {
            if (container.code == code) {
                return container;
            }
        }
        throw new Failure("its container " + code + " is unknown to this release");
    }

    @SuppressWarnings("JdkObsolete") // A copy has the class of its original.
    public Object create(@Nullable Comparator<Object> order) {
        return switch (this) {
            case ARRAY_LIST -> new ArrayList<>();
            case LINKED_LIST -> new LinkedList<>();
            case HASH_SET -> new HashSet<>();
            case LINKED_SET -> new LinkedHashSet<>();
            case TREE_SET -> new TreeSet<>(order);
            case CONCURRENT_SET -> ConcurrentHashMap.newKeySet();
            case IDENTITY_SET -> Collections.newSetFromMap(new IdentityHashMap<>());
            case HASH_MAP -> new HashMap<>();
            case LINKED_MAP -> new LinkedHashMap<>();
            case ACCESS_ORDERED_MAP -> new LinkedHashMap<>(16, 0.75f, true);
            case TREE_MAP -> new TreeMap<>(order);
            case CONCURRENT_MAP -> new ConcurrentHashMap<>();
            case SKIP_LIST_MAP -> new ConcurrentSkipListMap<>(order);
            case IDENTITY_MAP -> new IdentityHashMap<>();
            case HASHTABLE -> new Hashtable<>();
        };
    }

    /** A wrapper, unlike {@code List.of}, exists before its elements do, so they can refer back to it. */
    public static Object unmodifiable(Object copy) {
        if (copy instanceof Map<?, ?> map) {
            return map instanceof NavigableMap<?, ?> sorted
                    ? Collections.unmodifiableNavigableMap(sorted)
                    : Collections.unmodifiableMap(map);
        }
        if (copy instanceof Set<?> set) {
            return set instanceof NavigableSet<?> sorted
                    ? Collections.unmodifiableNavigableSet(sorted)
                    : Collections.unmodifiableSet(set);
        }
        return Collections.unmodifiableList((List<?>) copy);
    }

    public boolean isMap() {
        return code >= HASH_MAP.code;
    }

    public boolean isSorted() {
        return this == TREE_SET || this == TREE_MAP || this == SKIP_LIST_MAP;
    }

    private static @Nullable Container ofExactly(Class<?> type) {
        for (Container container : ALL) {
            if (container.type == type) {
                return container;
            }
        }
        return null;
    }

    private static Container nearestTo(Object view) {
        if (view instanceof ConcurrentNavigableMap) {
            return SKIP_LIST_MAP;
        }
        if (view instanceof Map) {
            return view instanceof SortedMap ? TREE_MAP : LINKED_MAP;
        }
        if (view instanceof SortedSet) {
            return TREE_SET;
        }
        if (view instanceof Set) {
            return view.getClass().getNestHost() == IdentityHashMap.class ? IDENTITY_SET : LINKED_SET;
        }
        return view instanceof Deque ? LINKED_LIST : ARRAY_LIST;
    }
}
