package dev.offload.internal.runtime.codec.collections;

import dev.offload.InputFile;
import dev.offload.internal.runtime.codec.bytes.Failure;
import dev.offload.internal.runtime.codec.types.Classes;
import dev.offload.internal.runtime.codec.types.StoredHash;
import dev.offload.internal.runtime.codec.types.StoredNames;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Orders keys by a hash of their structure, which is the same in every JVM. Each key has a budget that its parts divide
 * among them, which bounds the work even on a dense, cyclic graph. Keys that tie keep their order, and at worst a resumed
 * run computes a result again.
 */
public final class CanonicalOrder {
    /** Format 1's keys rest on this order. */
    public static final CanonicalOrder FORMAT_ONE = new CanonicalOrder(Classes::openFields);

    public static final CanonicalOrder CURRENT = new CanonicalOrder(StoredHash::otherFields);

    private static final int BUDGET = 1024;
    private static final int QUICK_BUDGET = 8;

    /** Such a class prints its content, while its hash code may rest on that of an enum. */
    private static final ClassValue<Boolean> IS_JDK_VALUE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return Classes.isJdk(type) && type.getMethod("hashCode").getDeclaringClass() != Object.class;
            } catch (NoSuchMethodException e) {
                throw Failure.of(e);
            }
        }
    };

    private record Hashed<T>(long hash, T item) {}

    private final Function<Class<?>, List<Field>> fieldsOf;

    private CanonicalOrder(Function<Class<?>, List<Field>> fieldsOf) {
        this.fieldsOf = fieldsOf;
    }

    /** One that looks only at the first parts, which is enough for most keys. */
    public long quickHash(@Nullable Object value) {
        return hash(value, QUICK_BUDGET);
    }

    /** By key, and by value where keys tie, as those do that have nothing but their identity. */
    public <T> List<T> sort(
            Collection<T> items, Function<T, @Nullable Object> keyOf, Function<T, @Nullable Object> valueOf) {
        List<T> sorted = new ArrayList<>(items);
        refine(
                sorted,
                List.of(
                        item -> quickHash(keyOf.apply(item)),
                        item -> hash(keyOf.apply(item), BUDGET),
                        item -> hash(valueOf.apply(item), BUDGET)));
        return sorted;
    }

    /** Sorts by the first hash, and computes the next only for items that tie. */
    private static <T> void refine(List<T> items, List<ToLongFunction<T>> hashes) {
        if (items.size() < 2 || hashes.isEmpty()) {
            return;
        }
        List<Hashed<T>> hashed = new ArrayList<>(items.size());
        items.forEach(item -> hashed.add(new Hashed<>(hashes.get(0).applyAsLong(item), item)));
        hashed.sort(Comparator.comparingLong(Hashed::hash));
        for (int from = 0, to = 0; from < hashed.size(); from = to) {
            for (; to < hashed.size() && hashed.get(to).hash == hashed.get(from).hash; to++) {
                items.set(to, hashed.get(to).item);
            }
            refine(items.subList(from, to), hashes.subList(1, hashes.size()));
        }
    }

    /** As format 1 did. */
    public <T> List<T> sort(List<T> items, Function<T, @Nullable Object> keyOf) {
        return items.stream()
                .map(item -> new Hashed<>(hash(keyOf.apply(item), BUDGET), item))
                .sorted(Comparator.comparingLong(Hashed::hash))
                .map(Hashed::item)
                .toList();
    }

    private long hash(@Nullable Object value, int budget) {
        if (value == null) {
            return 0;
        }
        Class<?> type = value.getClass();
        if (value instanceof String text) {
            return hashText(text);
        }
        if (value instanceof Integer || value instanceof Long) {
            return mix(value instanceof Long ? 1 : 2, ((Number) value).longValue());
        }
        if (value instanceof Enum<?> constant) {
            return mix(hashText(StoredNames.of(constant.getDeclaringClass())), hashText(constant.name()));
        }
        if (value instanceof Class || value instanceof InputFile) {
            return hashText(value.toString());
        }
        if (type.isArray()) {
            int length = Array.getLength(value);
            List<@Nullable Object> first = new ArrayList<>();
            for (int i = 0; i < Math.min(length, budget); i++) {
                first.add(Array.get(value, i));
            }
            return hashInOrder(length, first, budget);
        }
        if (value instanceof List<?> list) {
            return hashInOrder(list.size(), list.subList(0, Math.min(list.size(), budget)), budget);
        }
        if (value instanceof Collection<?> collection) {
            return hashInAnyOrder(collection, budget);
        }
        if (value instanceof Map<?, ?> map) {
            return hashInAnyOrder(map.entrySet(), budget);
        }
        if (value instanceof Map.Entry<?, ?> entry) {
            return budget == 0 ? 0 : mix(hash(entry.getKey(), budget / 2), hash(entry.getValue(), budget / 2));
        }
        if (value instanceof Optional<?> optional) {
            return mix(3, hash(optional.orElse(null), budget));
        }
        if (IS_JDK_VALUE.get(type)) {
            return mix(type.getName().hashCode(), hashText(value.toString()));
        }
        // The names of lambdas and proxies differ between JVMs.
        long name = type.isHidden() || value instanceof Proxy
                ? 0
                : StoredNames.of(type).hashCode();
        return budget == 0 ? name : hashInOrder(name, fieldValues(value), budget);
    }

    private long hashInOrder(long seed, List<?> parts, int budget) {
        long hash = mix(4, seed);
        for (Object part : parts) {
            hash = mix(hash, hash(part, budget / Math.max(2, parts.size())));
        }
        return hash;
    }

    private long hashInAnyOrder(Collection<?> parts, int budget) {
        int size = parts.size();
        long sum = 0;
        if (size <= budget) {
            for (Object part : parts) {
                sum += hash(part, budget / Math.max(2, size));
            }
        }
        return mix(size, sum);
    }

    private List<@Nullable Object> fieldValues(Object value) {
        List<@Nullable Object> values = new ArrayList<>();
        try {
            for (Field field : fieldsOf.apply(value.getClass())) {
                values.add(field.get(value));
            }
        } catch (IllegalAccessException e) {
            throw Failure.of(e);
        }
        return values;
    }

    /** Unlike {@code String.hashCode}, this tells "Aa" from "BB". */
    private static long hashText(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = mix(hash, text.charAt(i));
        }
        return hash;
    }

    private static long mix(long hash, long next) {
        long mixed = (hash * 0x9E3779B97F4A7C15L + next) * 0xBF58476D1CE4E5B9L;
        return mixed ^ (mixed >>> 31);
    }
}
