package dev.offload.internal.api;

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
}
