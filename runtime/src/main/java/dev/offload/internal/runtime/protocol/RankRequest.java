package dev.offload.internal.runtime.protocol;

import java.util.List;

/** What the ring to a rank carries besides tasks. An errand has a {@link TaskHeader} too, and is never recalled. */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
public enum RankRequest {
    /** Free the version that is the subject. */
    DROP,
    /** Take a version. The parts are a {@link TaskPlan} and the value. */
    INSTALL,
    /** For the attempt that is the subject: how a task that it called has ended, or its part of an array. */
    ANSWER;

    private static final List<RankRequest> ALL = List.of(values());

    public TaskHeader header(long subject, int parts) {
        return new TaskHeader(subject, 0, 0, ordinal(), parts, TaskHeader.ERRAND);
    }

    public static RankRequest of(TaskHeader header) {
        return ALL.get(header.method());
    }
}
