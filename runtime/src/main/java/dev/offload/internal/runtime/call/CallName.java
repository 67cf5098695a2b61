package dev.offload.internal.runtime.call;

import dev.offload.internal.run.journal.ShownArguments;
import dev.offload.spi.TaskMethod;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Names a call in messages, as in {@code Survey.image(7, double[4096])}.
 *
 * @param arguments see {@link ShownArguments}
 */
public record CallName(String method, List<Object> arguments, String label) {
    private static final int MOST_ARGUMENTS = 12;

    /** For Offload's own invokers, whose further arguments would tell a user nothing. */
    public interface NamedByFirstArgument {}

    public static CallName of(TaskMethod method, @Nullable Object[] arguments, String label) {
        if (arguments.length > 1 && NamedByFirstArgument.class.isAssignableFrom(method.invoker())) {
            return new CallName(
                    method.name(),
                    List.of(arguments[0] == null ? ArgumentSummary.OMITTED : ArgumentSummary.of(arguments[0])),
                    label);
        }
        if (arguments.length == 1) {
            return new CallName(method.name(), List.of(ArgumentSummary.of(arguments[0])), label);
        }
        Object[] shown = new Object[Math.min(arguments.length, MOST_ARGUMENTS + 1)];
        for (int i = 0; i < shown.length; i++) {
            shown[i] = i < MOST_ARGUMENTS ? ArgumentSummary.of(arguments[i]) : ArgumentSummary.OMITTED;
        }
        return new CallName(method.name(), List.of(shown), label);
    }

    @Override
    public String toString() {
        return method + "(" + ShownArguments.format(arguments) + ")" + (label.isEmpty() ? "" : " [" + label + "]");
    }
}
