package dev.offload.internal.runtime.call;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/** Casts a decoded value to the type that the program asked for. */
public final class Types {
    private Types() {}

    /** Unlike {@link Class#cast}, takes {@code int.class} to mean {@code Integer.class}. */
    @SuppressWarnings("unchecked") // A primitive's Class<T> has its box for T.
    public static <T> T cast(Class<T> type, @Nullable Object value) {
        return (T)
                requireNonNull(MethodType.methodType(type).wrap().returnType().cast(value));
    }
}
