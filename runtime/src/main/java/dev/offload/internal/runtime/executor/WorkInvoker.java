package dev.offload.internal.runtime.executor;

import static java.util.Objects.requireNonNull;

import dev.offload.TaskContext;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.spi.TaskInvoker;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Runs an executor's work on a rank. The arguments are those of {@link Work#arguments}. */
final class WorkInvoker implements TaskInvoker, CallName.NamedByFirstArgument {
    static final int CALL = 0;
    static final int RUN = 1;

    @Override
    public @Nullable Object invoke(int index, TaskContext context, @Nullable Object[] arguments) throws Exception {
        Object work = requireNonNull(arguments[1]);
        if (index == CALL) {
            return ((Callable<?>) work).call();
        }
        ((Runnable) work).run();
        return arguments[2];
    }
}
