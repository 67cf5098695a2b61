package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.List;

/** A task that was sent to a rank. It outlives a cancelled task until the rank is rid of it. */
final class Attempt {
    static final long NEVER = Long.MAX_VALUE;

    final long id;
    final TaskNode task;
    final Rank rank;
    /** The versions that it changes in place. */
    final List<Version> consumed;

    boolean taken;
    boolean codeEnded;
    boolean timedOut;
    boolean counted;
    /** It waits for tasks that it called, and leaves its rank to others. */
    boolean waiting;
    /** It has saved since the run was suspended. */
    boolean savedWhenAsked;

    /** The end of its timeout, or of its grace period. */
    long deadlineNanos = NEVER;

    Attempt(long id, TaskNode task, Rank rank) {
        this.id = id;
        this.task = task;
        this.rank = rank;
        consumed = task.usesResidents() ? new ArrayList<>(1) : List.of();
    }

    void consume(Version version) {
        version.consumedOn = rank;
        consumed.add(version);
    }

    /** Uses up an attempt number, because the task's code may have seen it. */
    void count() {
        if (!counted) {
            counted = true;
            task.countAttemptOn(rank.id.number());
        }
    }

    /** Gives the number back: the rank took the attempt, but declined it. */
    void uncount() {
        if (counted) {
            counted = false;
            task.uncountAttempt();
        }
    }

    /** A suspect that waits for no unfinished child has its answer on the way. Its rank may die before it says so. */
    boolean isSuspectThatGoesOn() {
        return waiting && !rank.exact && task.suspect && task.unfinishedChildren == 0;
    }

    void endBy(long nanos) {
        deadlineNanos = Math.min(deadlineNanos, nanos);
    }
}
