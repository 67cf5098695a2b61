package dev.offload.internal.runtime.codec.types;

import dev.offload.internal.input.Patterns;
import dev.offload.internal.input.Slice;
import dev.offload.internal.kernel.Format;
import dev.offload.internal.kernel.Variant;
import dev.offload.internal.kernel.Variants;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The names under which classes stand in keys and values. Offload's internal classes have fixed ones, so that moving
 * them does not make a journal miss. Any other class goes by its Java name.
 */
public final class StoredNames {
    private static final String INTERNAL = "dev.offload.internal.";

    private static final Map<Class<?>, String> NAMES = Map.of(
            Slice.class, INTERNAL + "runtime.wire.Slice",
            Patterns.Block.class, INTERNAL + "input.Patterns$Block",
            Patterns.BlockCyclic.class, INTERNAL + "input.Patterns$BlockCyclic",
            Patterns.Replicated.class, INTERNAL + "input.Patterns$Replicated",
            Variants.class, INTERNAL + "kernel.Variants",
            Variant.class, INTERNAL + "kernel.Variant",
            Format.class, INTERNAL + "kernel.Format");

    private static final Map<String, Class<?>> CLASSES =
            NAMES.keySet().stream().collect(Collectors.toUnmodifiableMap(NAMES::get, type -> type));

    private StoredNames() {}

    public static String of(Class<?> type) {
        return NAMES.getOrDefault(type, type.getName());
    }

    /** Null unless the name is one of the fixed ones. */
    public static @Nullable Class<?> classOf(String name) {
        return CLASSES.get(name);
    }
}
