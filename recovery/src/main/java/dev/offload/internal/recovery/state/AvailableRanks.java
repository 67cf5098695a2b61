package dev.offload.internal.recovery.state;

import org.jspecify.annotations.Nullable;

/** The ranks that could be given a task now, by how soon they would begin it. The ranks keep it up to date. */
public final class AvailableRanks {
    public final RankSet idle = new RankSet();
    /** All their attempts wait for tasks that they called, so another can run meanwhile. */
    public final RankSet waiting = new RankSet();

    public final RankSet busyWithRoom = new RankSet();

    /** A free rank is one that is idle or waiting. */
    public boolean hasFreeRank() {
        return !idle.isEmpty() || !waiting.isEmpty();
    }

    void update(Rank rank) {
        RankSet.move(rank, setFor(rank));
    }

    private @Nullable RankSet setFor(Rank rank) {
        AttemptQueue attempts = rank.attempts;
        if (rank.reservation() != Rank.Reservation.NONE) {
            return null;
        }
        if (rank.takesWork() && !rank.node.isPaused() && attempts.hasRoom()) {
            return attempts.isEmpty() ? idle : busyWithRoom;
        }
        // Even a rank that is leaving runs what its parents wait for: there may be no other.
        boolean waits = attempts.allWait() && !attempts.last().isSuspectThatGoesOn();
        return waits && rank.stage() == Rank.Stage.READY ? waiting : null;
    }
}
