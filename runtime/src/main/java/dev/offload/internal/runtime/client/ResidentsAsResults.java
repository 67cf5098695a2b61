package dev.offload.internal.runtime.client;

import dev.offload.Input;
import dev.offload.Resident;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.internal.input.ListInput;
import dev.offload.internal.input.PartInput;
import dev.offload.spi.ResidentArgument;
import dev.offload.spi.ResidentArgument.Access;
import dev.offload.spi.ResidentArgument.View;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskMethod;
import org.jspecify.annotations.Nullable;

/** Lets a gang read residents. Its members hold none, so a task of the pool returns each value, and the gang takes that. */
final class ResidentsAsResults implements TaskInvoker {
    /** Stored format: the signature goes into keys. */
    private static final TaskMethod READ = new TaskMethod(
            ResidentsAsResults.class,
            0,
            "Resident.read",
            "dev.offload.Resident.read(java.lang.Object)",
            0,
            TaskOptions.none().withRetries(0).withMaxRankDeaths(3).withKeepResult(true));

    static @Nullable Object[] replaceIn(@Nullable Object[] arguments, TaskCalls calls) {
        @Nullable Object[] replaced = arguments.clone();
        for (int i = 0; i < replaced.length; i++) {
            Object argument = replaced[i] instanceof ResidentArgument marked ? marked.resident() : replaced[i];
            replaced[i] = argument instanceof Input<?> input ? replace(input, calls) : argument;
        }
        return replaced;
    }

    @Override
    public @Nullable Object invoke(int index, TaskContext context, @Nullable Object[] arguments) {
        return arguments[0];
    }

    private static Input<?> replace(Input<?> input, TaskCalls calls) {
        if (input instanceof Resident<?> resident) {
            return calls.submit(
                    READ, TaskOptions.none(), new Object[] {new ResidentArgument(resident, Access.IN, View.VALUE)});
        }
        if (input instanceof PartInput<?> part) {
            return new PartInput<>(replace(part.whole(), calls), part.index());
        }
        return input instanceof ListInput<?> list
                ? new ListInput<>(list.items().stream()
                        .<Input<?>>map(item -> replace(item, calls))
                        .toList())
                : input;
    }
}
