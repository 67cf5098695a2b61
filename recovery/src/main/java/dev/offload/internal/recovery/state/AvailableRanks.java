package dev.offload.internal.recovery.state;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ranks that could be given a task now, by how soon they would begin it. The ranks keep it up to date. */
public final class AvailableRanks {
    public final RankSet idle = new RankSet();
    /** All their attempts wait for tasks that they called, so another can run meanwhile. */
    public final RankSet waiting = new RankSet();

    public final RankSet busyWithRoom = new RankSet();

    /** The nodes on which a rank may have got room since they were last taken. */
    private final Set<Node> watched = new LinkedHashSet<>();

    private boolean watching;
    private int workingRanks;
    private boolean roomChanged;

    /** How many ranks take work, busy or not. */
    public int workingRanks() {
        return workingRanks;
    }

    /** Nodes are noted only while a task waits for a certain one. */
    public void setWatching(boolean watching) {
        this.watching = watching;
    }

    public void watch(Node node) {
        watched.add(node);
    }

    public @Nullable Node takeWatched() {
        if (watched.isEmpty()) {
            return null;
        }
        Node node = watched.iterator().next();
        watched.remove(node);
        return node;
    }

    /** A free rank is one that is idle or waiting. */
    public boolean hasFreeRank() {
        return !idle.isEmpty() || !waiting.isEmpty();
    }

    /** Whether what is free on any node may have changed since the last call. */
    public boolean takeRoomChanged() {
        boolean changed = roomChanged;
        roomChanged = false;
        return changed;
    }

    void onRoomChanged() {
        roomChanged = true;
    }

    void update(Rank rank) {
        RankSet set = setFor(rank);
        if (watching && set != null && set != rank.listedIn) {
            watch(rank.node);
        }
        RankSet.move(rank, set);
        if (rank.countsAsWorking != rank.takesWork()) {
            rank.countsAsWorking = rank.takesWork();
            workingRanks += rank.countsAsWorking ? 1 : -1;
        }
    }

    private @Nullable RankSet setFor(Rank rank) {
        AttemptQueue attempts = rank.attempts;
        if (rank.reservation() != Rank.Reservation.NONE
                || rank.isShaped()
                || !(rank.isBusyWorker() || rank.node.resources.hasRoomFor(rank))) {
            return null;
        }
        if (rank.takesWork() && !rank.node.isPaused() && attempts.hasRoom()) {
            return attempts.isEmpty() ? idle : busyWithRoom;
        }
        // Even a rank that is leaving runs what its parents wait for: there may be no other.
        return attempts.allWait() && rank.stage() == Rank.Stage.READY ? waiting : null;
    }
}
