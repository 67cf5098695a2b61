package dev.offload.internal.runtime.protocol;

import dev.offload.internal.api.TaskFailure;
import org.jspecify.annotations.Nullable;

/**
 * Tells an attempt how a task that it called has ended. The result follows as a part of its own.
 *
 * @param failedTask the id of the task whose failure this is: the child, or one that it depends on
 */
public record ChildOutcome(
        int child,
        boolean cancelled,
        long failedTask,
        boolean failedItself,
        @Nullable TaskFailure failure) {}
