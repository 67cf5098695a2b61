package dev.offload.spi;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import org.jspecify.annotations.Nullable;

/** The side of a runtime that stubs use. */
public interface TaskSubmitter {
    /** The submitter of a runtime. */
    static TaskSubmitter of(OffloadRuntime runtime) {
        if (requireNonNull(runtime, "runtime") instanceof TaskSubmitter submitter) {
            return submitter;
        }
        throw new IllegalArgumentException(runtime.getClass().getName() + " was not made by OffloadRuntime.start()");
    }

    /** The submitter through which a task calls tasks. */
    static TaskSubmitter of(TaskContext context) {
        if (requireNonNull(context, "context") instanceof TaskSubmitter submitter) {
            return submitter;
        }
        throw new IllegalArgumentException(context.getClass().getName() + " is not the context of a running task");
    }

    /**
     * Calls a task.
     *
     * @param overrides wins over the method's own options
     * @param arguments one for each parameter but the context: a plain value, or an {@code Input} that stands for one
     */
    <T extends @Nullable Object> Task<T> submit(TaskMethod method, TaskOptions overrides, @Nullable Object[] arguments);
}
