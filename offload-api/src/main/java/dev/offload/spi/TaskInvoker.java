package dev.offload.spi;

import dev.offload.TaskContext;
import org.jspecify.annotations.Nullable;

/** Calls the task methods of one class on a rank. An implementation has a constructor without arguments. */
public interface TaskInvoker {
    /** Calls the method with this {@link TaskMethod#index}, and returns its result; null for a void method. */
    @Nullable
    Object invoke(int index, TaskContext context, @Nullable Object[] arguments) throws Throwable;

    /** Says what {@link #invoke} expects as arguments for this index, and what it returns. */
    default TaskSignature signature(int index) {
        return TaskSignature.PLAIN;
    }
}
