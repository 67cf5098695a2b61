package dev.offload.internal.recovery;

/** A task that was sent to a rank. It outlives a cancelled task until the rank is rid of it. */
final class Attempt {
    static final long NEVER = Long.MAX_VALUE;

    final long id;
    final TaskNode task;
    final Rank rank;
    boolean taken;
    boolean codeEnded;
    boolean timedOut;
    private boolean counted;

    /** The end of its timeout, or of its grace period. */
    long deadlineNanos = NEVER;

    Attempt(long id, TaskNode task, Rank rank) {
        this.id = id;
        this.task = task;
        this.rank = rank;
    }

    /** Uses up an attempt number, because the task's code may have seen it. */
    void count() {
        if (!counted) {
            counted = true;
            task.attempts++;
            task.ranksTried.add(rank.id.number());
        }
    }

    void endBy(long nanos) {
        deadlineNanos = Math.min(deadlineNanos, nanos);
    }
}
