package dev.offload.internal.runtime.protocol;

import dev.offload.internal.api.TaskFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells an attempt how a task that it called has ended. What is small of the result follows as a part of its own.
 *
 * @param failedTask the id of the task whose failure this is: the child, or one that it depends on
 * @param large the rest of the result
 */
public record ChildOutcome(
        int child,
        boolean cancelled,
        long failedTask,
        boolean failedItself,
        @Nullable TaskFailure failure,
        List<Large> large) {
    /**
     * The numbers are those of a plan.
     *
     * @param place a packed {@link LocatedValue}; empty if the attempt must {@linkplain AttemptRequest.Locate ask} for it
     */
    @SuppressWarnings("ArrayRecordComponent") // It travels through the codec.
    public record Large(int member, byte[] place) {}
}
