package dev.offload;

import dev.offload.internal.api.TaskFailure;
import java.util.List;

/**
 * A task has no result. What it threw travels as text, so that any exception can be reported. When the cause lies in a
 * task that it depends on, the accessors describe that task.
 */
public final class TaskFailedException extends OffloadException {
    private static final long serialVersionUID = 1;

    private final TaskFailure failure;

    /** For the runtime's own use: {@code failure} is of an internal type, which may change. */
    public TaskFailedException(String message, TaskFailure failure) {
        super(message, failure.remoteStack().isEmpty() ? null : new RemoteStack(failure.remoteStack()));
        this.failure = failure;
    }

    /** The call that failed, such as {@code Survey.image(7, …)}, with its label if it has one. */
    public String task() {
        return failure.task();
    }

    /** How often it was started. */
    public int attempts() {
        return failure.attempts();
    }

    /** The ranks on which it was started, in order. */
    public List<Integer> ranks() {
        return failure.ranks();
    }

    /** The class name of what it threw; empty if it threw nothing, as when it ended its ranks or timed out. */
    public String remoteClass() {
        return failure.remoteClass();
    }

    /** The message of what it threw, or empty. */
    public String remoteMessage() {
        return failure.remoteMessage();
    }

    /** The stack trace of what it threw, with causes, or empty. */
    public String remoteStack() {
        return failure.remoteStack();
    }

    /** Makes the remote stack print under "Caused by". */
    private static final class RemoteStack extends Exception {
        private static final long serialVersionUID = 1;

        RemoteStack(String stack) {
            super(stack.stripTrailing(), null, false, false);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // The text begins with the remote class's name, not ours.
        public String toString() {
            return String.valueOf(getMessage());
        }
    }
}
