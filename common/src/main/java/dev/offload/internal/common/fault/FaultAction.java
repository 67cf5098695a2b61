package dev.offload.internal.common.fault;

import java.util.Locale;

/** What an injected fault does. */
public enum FaultAction {
    KILL_RANK,
    /** Stops the rank, for a time or for good. */
    FREEZE_RANK,
    /** Holds the rank's task for a time, while the rank goes on answering. */
    SLOW_RANK,
    FAIL_SPAWN,
    KILL_HOST,
    KILL_MPIEXEC,
    /** Ends a node's value store. */
    KILL_STORE,
    /** Makes journal writes fail from now on, as on a full disk. */
    FILL_DISK,
    LOSE_NODE,
    /** Cuts a node off, for a time or for good. */
    CUT_LINK;

    boolean canLast() {
        return this == FREEZE_RANK || this == SLOW_RANK || this == CUT_LINK;
    }

    public boolean strikesANode() {
        return this == LOSE_NODE || this == CUT_LINK;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
