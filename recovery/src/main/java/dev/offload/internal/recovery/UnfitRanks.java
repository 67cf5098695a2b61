package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ranks that live, but are to be replaced. One ends the attempt that it runs, hands over its residents, and is fenced.
 * Parents that wait on it are replayed: they could keep it, and its memory, for the rest of the run.
 */
final class UnfitRanks {
    private static final class Entry {
        final Rank rank;
        int versionsToSend;
        long progressAtNanos;

        Entry(Rank rank) {
            this.rank = rank;
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final RankPool pool;
    private final Placement placement;
    private final Residents residents;
    private final long sendTimeoutNanos;
    private final RunClock clock;

    UnfitRanks(RankPool pool, Placement placement, Residents residents, long sendTimeoutNanos, RunClock clock) {
        this.pool = pool;
        this.placement = placement;
        this.residents = residents;
        this.sendTimeoutNanos = sendTimeoutNanos;
        this.clock = clock;
    }

    void add(Rank rank, String cause) {
        if (rank.state != Rank.State.READY || rank.unfitBecause != null) {
            return;
        }
        rank.unfitBecause = cause;
        entries.add(new Entry(rank));
        placement.reconsider(rank);
        if (!rank.held.isEmpty()) {
            placement.recall(rank);
        }
        residents.empty(rank, rank.heir);
    }

    void fenceThoseDone() {
        if (!entries.isEmpty()) {
            entries.removeIf(entry -> entry.rank.state != Rank.State.READY);
            entries.stream().filter(this::isDone).forEach(entry -> fence(entry.rank));
        }
    }

    /** False if the rank is fit. */
    boolean fence(Rank rank) {
        String cause = rank.unfitBecause;
        if (cause != null) {
            pool.fence(rank, cause, false);
        }
        return cause != null;
    }

    /** The task's next attempt is to be the first on the rank's replacement, where no other can have spoiled it. */
    void holdForReplacement(Rank rank, TaskNode task) {
        task.awaitsNewRank = true;
        rank.heldTask = task;
    }

    /** Call when a rank has joined, or has ended. */
    void passOnHeldTask(Rank rank, @Nullable Rank successor) {
        TaskNode task = rank.heldTask;
        rank.heldTask = null;
        if (task == null || task.settled) {
            return;
        }
        if (successor != null && successor.state == Rank.State.STARTING && successor.heldTask == null) {
            successor.heldTask = task;
        } else {
            task.awaitsNewRank = false;
            placement.requeueFirst(task);
        }
    }

    private boolean isDone(Entry entry) {
        Rank rank = entry.rank;
        boolean works = !rank.stopped && !rank.held.isEmpty() && !rank.isWaiting();
        int versionsToSend = rank.holdings.fetching.size() + rank.holdings.unasked.size();
        if (works || versionsToSend != entry.versionsToSend) {
            entry.versionsToSend = versionsToSend;
            entry.progressAtNanos = clock.nowNanos();
        }
        return !works && (versionsToSend == 0 || clock.nowNanos() - entry.progressAtNanos >= sendTimeoutNanos);
    }
}
