package dev.offload.internal.common.fault;

import java.util.List;
import java.util.Locale;

/** A named place at which a fault can be injected. */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
public enum FaultPoint {
    /** The rank's JVM is up, and has not called MPI yet. */
    RANK_START,
    /** The rank has initialized MPI. */
    RANK_INIT,
    /** The rank and the host share a communicator, and have no window yet. */
    RANK_MERGE,
    /** The window exists, and the rank has not said that it is ready. */
    RANK_WINDOW,
    /** The rank has begun to read a task's arguments. */
    INPUT_TRANSFER,
    /** The task's code is about to run. */
    TASK_START,
    /** The task has made its first save or, if it makes none, its code has run and its result is not yet taken. */
    DURING_TASK,
    /** Half of the result has been sent. */
    RESULT_TRANSFER,
    /** A gang's member is about to send its part of a checkpoint. */
    GANG_CHECKPOINT,
    /** A new gang's member is about to fetch an array from the checkpoint, after a resize or a loss. */
    GANG_RESTORE,
    /** The host has the result, and has not journalled it. */
    BEFORE_JOURNAL,
    /** The result is in the journal, and the program has not seen it. */
    AFTER_JOURNAL,
    /** A store has half of a value from another store, or from the run's folder. */
    STORE_FETCH,
    /** A store has sent half of a value to another. */
    STORE_SERVE,
    /** A store has moved half of a value to its node's disk. */
    STORE_SPILL,
    /** A store has written half of a value to the run's folder. */
    STORE_WRITE;

    private static final List<FaultPoint> ALL = List.of(values());

    public static FaultPoint ofBit(long bit) {
        return ALL.get(Long.numberOfTrailingZeros(bit));
    }

    /** Its place in a set of traps: the points at which a rank is to stop and report. */
    public int bit() {
        return 1 << ordinal();
    }

    public boolean isInStartUp() {
        return compareTo(RANK_WINDOW) <= 0;
    }

    public boolean isOfGang() {
        return this == GANG_CHECKPOINT || this == GANG_RESTORE;
    }

    public boolean isOnHost() {
        return this == BEFORE_JOURNAL || this == AFTER_JOURNAL;
    }

    public boolean isInStore() {
        return compareTo(STORE_FETCH) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
