package dev.offload.internal.run.model;

import java.util.Locale;

/** How far a task has come. The first three are only for the tasks of a live host. */
public enum TaskState {
    /** For its inputs, or for a rank. */
    WAITING,
    /** On a rank, behind another task. */
    QUEUED,
    RUNNING,
    /** Its host ended first. */
    UNFINISHED,
    DONE,
    FAILED,
    /** It was cancelled, or an input failed. */
    DROPPED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
