package dev.offload.internal.recovery.state;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.LastingError;
import dev.offload.internal.recovery.Needs;
import dev.offload.internal.recovery.TaskPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A task that has not completed: what it waits for, and how its attempts have gone. It is one object, because each
 * further one would be an allocation for every call.
 */
public final class PendingTask {
    public static final Comparator<PendingTask> BY_PRIORITY = Comparator.comparingLong(task -> task.priority);

    private static final int ID_BITS = 52;
    private static final int NO_RANK = -1;

    public final long id;
    public final @Nullable PendingTask parent;
    public final int depth;
    /** Lower goes first: deeper tasks, for which others wait, and then older ones. */
    public final long priority;

    public final TaskPolicy policy;
    public final Needs needs;

    private final @Nullable GangProgress gang;

    /** Most tasks have none, and so get no list of their own. */
    private List<PendingTask> dependants = List.of();

    private int missingInputs;
    private int unfinishedChildren;
    /** Its attempt is over, and the next waits for those. */
    private boolean awaitsChildren;

    private boolean awaitsNewRank;
    private boolean settled;
    private @Nullable Attempt attempt;
    private @Nullable Rank reserved;
    private boolean hasHadReservation;

    private int attempts;
    private int retries;
    private int deathsSinceSave;
    private int excuses;
    private boolean suspect;
    private @Nullable Node troubleOn;
    private List<Rank> threwOn = List.of();
    private long threwAtNanos;
    private @Nullable LastingError lastingError;
    private int lastRankTried = NO_RANK;
    private List<Integer> earlierRanksTried = List.of();

    /** It counts as an unfinished child of its parent from now on. */
    public PendingTask(Event.Submitted call, @Nullable PendingTask parent) {
        this.parent = parent;
        id = call.task();
        policy = call.policy();
        needs = call.needs();
        depth = parent == null ? 0 : parent.depth + 1;
        priority = id - ((long) depth << ID_BITS);
        gang = needs.gang() == null ? null : new GangProgress(needs.gang());
        attempts = call.history().attempts();
        retries = call.history().retries();
        deathsSinceSave = call.history().deaths();
        if (parent != null) {
            parent.onChildCalled();
        }
    }

    public boolean usesResidents() {
        return !needs.uses().isEmpty();
    }

    /** Whether it repeats a finished writer, for the sake of a lost version. */
    public boolean isRebuild() {
        return id < 0;
    }

    public boolean isGang() {
        return gang != null;
    }

    /** Only for the task of a gang. */
    public GangProgress gang() {
        return requireNonNull(gang);
    }

    // What it waits for.

    public Iterable<PendingTask> dependants() {
        return dependants;
    }

    public int missingInputs() {
        return missingInputs;
    }

    public boolean isSettled() {
        return settled;
    }

    public @Nullable Attempt attempt() {
        return attempt;
    }

    public void addDependant(PendingTask dependant) {
        if (dependants.isEmpty()) {
            dependants = new ArrayList<>(2);
        }
        dependants.add(dependant);
        dependant.missingInputs++;
    }

    /** Returns whether it was the last. */
    public boolean onInputCompleted() {
        return --missingInputs == 0;
    }

    /** Returns whether the task's next attempt was waiting only for that. */
    public boolean onChildSettled() {
        boolean mayStart = --unfinishedChildren == 0 && awaitsChildren;
        awaitsChildren &= !mayStart;
        return mayStart;
    }

    /** While it does, it is not requeued. */
    public void setAwaitsNewRank(boolean awaits) {
        awaitsNewRank = awaits;
    }

    public void settle() {
        settled = true;
    }

    /** Keeps a rank idle while the task's data is fetched, until the task is unparked. */
    public void reserve(Rank rank) {
        reserved = rank;
        hasHadReservation = true;
        rank.reserveFor(Rank.Reservation.TASK);
    }

    public boolean hasReservation() {
        return reserved != null;
    }

    public boolean hasHadReservation() {
        return hasHadReservation;
    }

    void endReservation() {
        if (reserved != null) {
            reserved.endReservation(Rank.Reservation.TASK);
            reserved = null;
        }
    }

    /** The call may come after the news that this task waits, which by itself need not have freed its rank. */
    private void onChildCalled() {
        unfinishedChildren++;
        if (attempt != null) {
            attempt.rank.reindex();
        }
    }

    boolean hasUnfinishedChildren() {
        return unfinishedChildren > 0;
    }

    void onDispatched(Attempt attempt) {
        this.attempt = attempt;
    }

    /**
     * Returns whether it may start at once. A parent that ran on top of its own child would wait for ever, so it starts
     * again only when its children are done.
     */
    boolean prepareToStartAgain() {
        attempt = null;
        awaitsChildren = hasUnfinishedChildren() && !awaitsNewRank;
        return !awaitsNewRank && !awaitsChildren && missingInputs == 0;
    }

    // How its attempts have gone.

    public int attempts() {
        return attempts;
    }

    public int retries() {
        return retries;
    }

    /** How often an error was put down to its rank. */
    public int excuses() {
        return excuses;
    }

    /** Whether it may have killed a rank, so that nothing is to be queued behind it. */
    public boolean isSuspect() {
        return suspect;
    }

    /** Where its last attempt went wrong. */
    public @Nullable Node troubleOn() {
        return troubleOn;
    }

    /** The ranks that were kept after it threw there, latest last. */
    public List<Rank> threwOn() {
        return threwOn;
    }

    public @Nullable Rank lastThrewOn() {
        return threwOn.isEmpty() ? null : threwOn.get(threwOn.size() - 1);
    }

    public long threwAtNanos() {
        return threwAtNanos;
    }

    public @Nullable LastingError lastingError() {
        return lastingError;
    }

    public List<Integer> ranksTried() {
        return lastRankTried == NO_RANK
                ? earlierRanksTried
                : Stream.concat(earlierRanksTried.stream(), Stream.of(lastRankTried))
                        .toList();
    }

    public void chargeRetry(Node node) {
        retries++;
        troubleOn = node;
    }

    /** Returns how many ranks it has ended since it last saved. */
    public int chargeDeath(Node node) {
        troubleOn = node;
        suspect = true;
        return ++deathsSinceSave;
    }

    public void markSuspect() {
        suspect = true;
    }

    public void onExcused() {
        excuses++;
    }

    public void onLastingError(LastingError error) {
        lastingError = error;
    }

    /** Returns whether it is the first time there. */
    public boolean onThrewOn(Rank rank, long nowNanos) {
        boolean first = !threwOn.contains(rank);
        if (rank != lastThrewOn()) {
            threwOn = Stream.concat(threwOn.stream().filter(other -> other != rank), Stream.of(rank))
                    .toList();
            threwAtNanos = nowNanos;
        }
        return first;
    }

    void onSaved() {
        deathsSinceSave = 0;
    }

    void countAttemptOn(int rank) {
        attempts++;
        if (lastRankTried != NO_RANK) {
            earlierRanksTried = ranksTried();
        }
        lastRankTried = rank;
    }

    void uncountAttempt() {
        attempts--;
        lastRankTried = NO_RANK;
    }
}
