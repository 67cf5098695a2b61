package dev.offload.internal.runtime.output;

import dev.offload.internal.run.logs.LogOwner;
import dev.offload.internal.run.logs.LogStream;
import dev.offload.internal.runtime.protocol.TaskHeader;

/** How a rank says to which attempt its output belongs. Only the task's thread calls it, unless a method says otherwise. */
public interface AttemptOutput {
    /** For a rank whose output is not kept. */
    AttemptOutput NONE = new AttemptOutput() {};

    /**
     * An attempt has the rank's thread from now on.
     *
     * @param atOnce whether it may write by other means than Java's streams. If not, nothing is said until it prints.
     */
    default void onBegin(TaskHeader task, boolean atOnce) {}

    /**
     * The attempt is over.
     *
     * @param claims whether it is to own what has been written meanwhile, even if nothing was said at its start
     * @param awaits whether its outcome is to wait for that, even if it has not printed itself
     */
    default void onEnd(TaskHeader task, boolean claims, boolean awaits) {}

    /** For any thread. */
    default void logOfCommand(TaskHeader task, LogStream stream, byte[] bytes, int length) {}

    /** Returns once what the rank has printed is written. For one thread at a time. */
    default void awaitWritten() {}

    static LogOwner ownerOf(TaskHeader task) {
        return new LogOwner(Math.abs(task.task()), task.number());
    }
}
