package dev.offload.internal.api;

import dev.offload.TaskFailedException;
import java.io.Serializable;
import java.util.List;

/**
 * Why a task has no result, as data.
 *
 * @param what the rest of the sentence "task X ..."
 */
public record TaskFailure(
        String task,
        String what,
        int attempts,
        List<Integer> ranks,
        String remoteClass,
        String remoteMessage,
        String remoteStack)
        implements Serializable {
    public String message() {
        return "task " + task + " " + what;
    }

    /** The message of the exception is {@code lead}, and then this failure's own. */
    public TaskFailedException toException(String lead) {
        return new TaskFailedException(
                lead + message(), task, attempts, ranks, remoteClass, remoteMessage, remoteStack);
    }
}
