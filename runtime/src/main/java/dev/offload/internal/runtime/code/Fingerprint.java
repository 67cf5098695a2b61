package dev.offload.internal.runtime.code;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.runtime.code.classfile.ClassCode;
import dev.offload.internal.runtime.code.classfile.Program;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A hash of as much of a static field's value as a task can read. It runs none of the program's code, and is the same
 * for copies whose classes come from other loaders. What it cannot look into counts by its class.
 */
public final class Fingerprint {
    private static final int DEEPEST = 100;
    private static final int MOST_OBJECTS = 1 << 20;
    private static final Pattern SHOWN_BY_TEXT = Pattern.compile("""
        java\\.(lang\\.(String.*|Boolean|Character|Class)|time\\.[A-Z].*|io\\.File|net\\.URI
            |util\\.(BitSet|Locale|UUID|regex\\.Pattern|concurrent\\.atomic\\.Atomic(Boolean|(Integer|Long)Array)))
        |sun\\.nio\\.cs\\..*
        """, Pattern.COMMENTS);

    final long hash;
    /** How many objects and elements it took. */
    long size;
    /** Whether any part of the value can be changed. */
    boolean isChangeable;
    /** Whether the value is one that it could not look into at all, such as a lambda. */
    boolean isOpaque;

    private final IdentityHashMap<Object, Long> known = new IdentityHashMap<>(4);
    private final Program program;
    private final @Nullable Set<String> fields;

    /** @param fields the holders of the instance fields that count. If null, contents do not count at all. */
    Fingerprint(@Nullable Object value, Program program, @Nullable Set<String> fields) {
        this.program = program;
        this.fields = fields;
        hash = hashOf(value, 0);
    }

    /** Takes an array of primitives. */
    public static long ofArray(Object array) {
        HashStream64 out = Hashing.xxh3_64().hashStream();
        switch (array.getClass().getComponentType().getName()) {
            case "double" -> out.putDoubleArray((double[]) array);
            case "float" -> out.putFloatArray((float[]) array);
            case "long" -> out.putLongArray((long[]) array);
            case "int" -> out.putIntArray((int[]) array);
            case "short" -> out.putShortArray((short[]) array);
            case "char" -> out.putCharArray((char[]) array);
            case "byte" -> out.putByteArray((byte[]) array);
            default -> out.putBooleanArray((boolean[]) array);
        }
        return out.getAsLong();
    }

    /** Whether it was too large to be read whole, and so says nothing. */
    boolean isCutOff() {
        return known.size() >= MOST_OBJECTS;
    }

    private long hashOf(@Nullable Object value, int depth) {
        size++;
        if (value == null || depth > DEEPEST || isCutOff()) {
            return 0;
        }
        ObjectShape shape = ObjectShape.of(value);
        if (shape.isPlatform && !value.getClass().isArray() && isShownByText(value)) {
            boolean changeable = shape.isAtomic || value instanceof Appendable || value instanceof Cloneable;
            isChangeable |= changeable;
            return changeable && fields == null ? 1 : ofText(value.toString());
        }
        isOpaque |= depth == 0 && (shape.isGenerator || value.getClass().isHidden());
        Long hashed = known.putIfAbsent(value, 0L);
        if (hashed == null) {
            hashed = fields == null ? ofOutline(value) : ofContents(value, shape, fields, depth + 1);
            known.put(value, hashed);
        }
        return hashed;
    }

    private static boolean isShownByText(Object value) {
        return value instanceof Number
                || value instanceof String
                || value instanceof Path
                || SHOWN_BY_TEXT.matcher(value.getClass().getName()).matches();
    }

    /** What stays the same however the contents are changed. */
    private static long ofOutline(Object value) {
        if (value instanceof Enum<?> constant) {
            return ofText(constant.name());
        }
        return value.getClass().isArray() ? 1L + Array.getLength(value) : 1;
    }

    private long ofContents(Object value, ObjectShape shape, Set<String> fields, int depth) {
        Class<?> type = value.getClass();
        if (shape.isPlain) {
            isChangeable = true;
            size += Array.getLength(value);
            return ofArray(value);
        } else if (shape.isPlatform) {
            return ofPlatforms(value, depth);
        } else if (type.isHidden() || !program.owns(ClassCode.of(type))) {
            return ofOpaque(value, depth);
        }
        long all = mix(ofText(type.getName()), ofOutline(value));
        for (ObjectShape.Member member : shape.members) {
            if (fields.contains(member.holder())) {
                isChangeable |= !Modifier.isFinal(member.field().getModifiers());
                all = mix(all, hashOf(ObjectShape.read(member.field(), value), depth));
            }
        }
        return all;
    }

    private long ofPlatforms(Object value, int depth) {
        boolean changeable = !value.getClass().getName().startsWith("java.util.ImmutableCollections");
        long all = 1;
        if (value instanceof Map<?, ?> map) {
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                all += mix(hashOf(entry.getKey(), depth), hashOf(entry.getValue(), depth));
            }
        } else if (value instanceof Collection || value instanceof Object[]) {
            for (Object element : value instanceof Object[] array ? Arrays.asList(array) : (Collection<?>) value) {
                all = value instanceof Set ? all + mix(1, hashOf(element, depth)) : mix(all, hashOf(element, depth));
            }
        } else if (value instanceof AtomicReference<?> reference) {
            all = hashOf(reference.get(), depth);
        } else if (value instanceof Optional<?> optional) {
            return hashOf(optional.orElse(null), depth);
        } else {
            return ofOpaque(value, depth);
        }
        isChangeable |= changeable;
        return all;
    }

    private long ofOpaque(Object value, int depth) {
        isOpaque |= depth == 1 && !(value instanceof Enum);
        return value.getClass().isHidden() ? 1 : mix(ofText(value.getClass().getName()), ofOutline(value));
    }

    private static long ofText(String text) {
        return Hashing.xxh3_64().hashCharsToLong(text);
    }

    private static long mix(long first, long second) {
        return Hashing.xxh3_64().hashLongLongToLong(first, second);
    }
}
