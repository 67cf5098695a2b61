package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A task that has not completed. */
final class TaskNode {
    static final Comparator<TaskNode> BY_PRIORITY = Comparator.comparingLong(task -> task.priority);
    private static final int ID_BITS = 52;
    private static final int NO_RANK = -1;

    final long id;
    final @Nullable TaskNode parent;
    final int depth;
    /** Lower goes first: deeper tasks, for which others wait, and then older ones. */
    final long priority;

    final TaskPolicy policy;
    final Needs needs;
    /** Most tasks have none, and so get no list of their own. */
    List<TaskNode> dependants = List.of();

    int missingInputs;
    int attempts;
    int retries;
    int deathsSinceSave;
    /** Its gangs that lost a member before that had begun. */
    int failedStartsSinceSave;

    boolean settled;

    /** It may have killed a rank, so nothing is queued behind it until that is clear. */
    boolean suspect;

    /** Where its last attempt went wrong. */
    @Nullable
    Node troubleOn;

    /** The ranks that were kept after it threw there, latest last. */
    List<Rank> threwOn = List.of();

    long threwAtNanos;
    /** How often an error was put down to its rank. */
    int excuses;

    @Nullable
    LastingError lastingError;

    boolean awaitsNewRank;

    @Nullable
    Attempt attempt;

    /** Kept idle for it while its data is fetched. */
    @Nullable
    Rank reserved;

    /** Its data was fetched for it, so it waits no longer for the rank that had it. */
    boolean hasFetched;
    /** When it first left a rank idle, to wait for the one that has its data. */
    long passedOverAtNanos;

    int unfinishedChildren;
    /** Its attempt is over, and the next waits for those. */
    boolean awaitsChildren;

    @Nullable
    Gang gang;
    /** The size at which its next gang should start. */
    int gangGoal;
    /** The size that the task has last asked for, or 0. */
    int askedSize;

    private int lastRankTried = NO_RANK;
    private List<Integer> earlierRanksTried = List.of();

    TaskNode(long id, TaskPolicy policy, TaskHistory history, Needs needs, @Nullable TaskNode parent) {
        this.parent = parent;
        depth = parent == null ? 0 : parent.depth + 1;
        priority = id - ((long) depth << ID_BITS);
        gangGoal = needs.gang() == null ? 0 : needs.gang().preferred();
        this.id = id;
        this.policy = policy;
        this.needs = needs;
        attempts = history.attempts();
        retries = history.retries();
        deathsSinceSave = history.deaths();
    }

    void addDependant(TaskNode dependant) {
        if (dependants.isEmpty()) {
            dependants = new ArrayList<>(2);
        }
        dependants.add(dependant);
        dependant.missingInputs++;
    }

    /** Returns whether it is the first time there. */
    boolean noteThrewOn(Rank rank, long nowNanos) {
        boolean first = !threwOn.contains(rank);
        if (rank != lastThrewOn()) {
            threwOn = Stream.concat(threwOn.stream().filter(other -> other != rank), Stream.of(rank))
                    .toList();
            threwAtNanos = nowNanos;
        }
        return first;
    }

    @Nullable
    Rank lastThrewOn() {
        return threwOn.isEmpty() ? null : threwOn.get(threwOn.size() - 1);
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

    List<Integer> ranksTried() {
        return lastRankTried == NO_RANK
                ? earlierRanksTried
                : Stream.concat(earlierRanksTried.stream(), Stream.of(lastRankTried))
                        .toList();
    }

    boolean usesResidents() {
        return !needs.uses().isEmpty();
    }

    /** Whether it repeats a finished writer, for the sake of a lost version. */
    boolean isRebuild() {
        return id < 0;
    }

    boolean isReaderOf(Use use) {
        return !use.writes() && !isRebuild();
    }
}
