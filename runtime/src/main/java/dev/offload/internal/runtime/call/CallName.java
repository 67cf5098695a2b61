package dev.offload.internal.runtime.call;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Names a call in messages, as in {@code Survey.image(7, …)}. It keeps no argument that is large or can change. */
public record CallName(String method, int arity, @Nullable Object firstArgument, String label) {
    private static final int LONGEST_TEXT = 40;

    public static CallName of(String method, @Nullable Object[] arguments, String label) {
        Object first = arguments.length == 0 ? null : arguments[0];
        return new CallName(method, arguments.length, shows(first) ? first : null, label);
    }

    public static boolean shows(@Nullable Object argument) {
        return argument instanceof Integer
                || argument instanceof Long
                || argument instanceof Double
                || argument instanceof Boolean
                || argument instanceof Enum
                || (argument instanceof String text && text.length() <= LONGEST_TEXT);
    }

    @Override
    public String toString() {
        String first =
                firstArgument instanceof String ? "\"" + firstArgument + "\"" : Objects.toString(firstArgument, "…");
        String arguments = arity == 0 ? "" : first + (arity > 1 && firstArgument != null ? ", …" : "");
        return method + "(" + arguments + ")" + (label.isEmpty() ? "" : " [" + label + "]");
    }
}
