package dev.offload;

import java.util.List;

/**
 * A task has no result. What it threw travels as text, so that any exception can be reported. When the cause lies in a
 * task that it depends on, the accessors describe that task.
 */
public final class TaskFailedException extends OffloadException {
    private static final long serialVersionUID = 1;

    private final String task;
    private final int attempts;
    private final List<Integer> ranks;
    private final String remoteClass;
    private final String remoteMessage;
    private final String remoteStack;

    /** Creates an exception. The accessors describe the parameters. */
    public TaskFailedException(
            String message,
            String task,
            int attempts,
            List<Integer> ranks,
            String remoteClass,
            String remoteMessage,
            String remoteStack) {
        super(message, remoteStack.isEmpty() ? null : new RemoteStack(remoteStack));
        this.task = task;
        this.attempts = attempts;
        this.ranks = List.copyOf(ranks);
        this.remoteClass = remoteClass;
        this.remoteMessage = remoteMessage;
        this.remoteStack = remoteStack;
    }

    /** The call that failed, such as {@code Survey.image(7, double[4096])}, with its label if it has one. */
    public String task() {
        return task;
    }

    /** How often it was started. */
    public int attempts() {
        return attempts;
    }

    /** The ranks on which it was started, in order. */
    public List<Integer> ranks() {
        return ranks;
    }

    /** The class name of what it threw; empty if it threw nothing, as when it ended its ranks or timed out. */
    public String remoteClass() {
        return remoteClass;
    }

    /** The message of what it threw, or empty. */
    public String remoteMessage() {
        return remoteMessage;
    }

    /** The stack trace of what it threw, with causes, or empty. */
    public String remoteStack() {
        return remoteStack;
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
