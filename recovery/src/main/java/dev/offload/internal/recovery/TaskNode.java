package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task that has not completed. */
final class TaskNode {
    final long id;
    final TaskPolicy policy;
    final Needs needs;
    final List<TaskNode> dependants = new ArrayList<>();
    final List<Integer> ranksTried = new ArrayList<>();
    int missingInputs;
    int attempts;
    int retries;
    int deathsSinceSave;
    boolean settled;

    /** It may have killed a rank, so nothing is queued behind it until that is clear. */
    boolean suspect;

    /** Where its last attempt went wrong. */
    @Nullable
    Node troubleOn;

    @Nullable
    Attempt attempt;

    /** Kept idle for it while its data is fetched. */
    @Nullable
    Rank reserved;

    /** Its data was fetched for it, so it waits no longer for the rank that had it. */
    boolean hasFetched;
    /** When it first left a rank idle, to wait for the one that has its data. */
    long passedOverAtNanos;

    TaskNode(long id, TaskPolicy policy, TaskHistory history, Needs needs) {
        this.id = id;
        this.policy = policy;
        this.needs = needs;
        attempts = history.attempts();
        retries = history.retries();
        deathsSinceSave = history.deaths();
    }

    /** Whether it repeats a finished writer, for the sake of a lost version. */
    boolean isRebuild() {
        return id < 0;
    }

    boolean isReaderOf(Use use) {
        return !use.writes() && !isRebuild();
    }
}
