package dev.offload.internal.recovery;

/** How one rank has fared with the tasks that were tried again. */
final class RankRecord {
    /** For a rank that finishes nothing. */
    static final int FEW_STRIKES = 3;

    /** For one that fails only some tasks, as chance may have it too. */
    static final int MANY_STRIKES = 16;

    private static final int STRIKES_A_RETRY_OFFSETS = 4;
    private static final long FIRST_SHUNNING_NANOS = 1_000_000_000;
    private static final int MOST_DOUBLINGS = 5;

    /** It took the place of a rank on its node that kept failing, and has finished nothing yet. */
    boolean repeatsPredecessor;

    private int failuresInARow;
    private int failuresSinceGoodRetry;
    private long strikes;

    /** Once for each task. */
    void onFailed() {
        failuresInARow++;
        failuresSinceGoodRetry++;
    }

    void onSucceeded() {
        failuresInARow = 0;
        repeatsPredecessor = false;
    }

    /** Tasks that fail by chance do so on all ranks, and all ranks finish their retries. */
    void onFinishedRetry() {
        failuresSinceGoodRetry = 0;
        strikes -= STRIKES_A_RETRY_OFFSETS;
    }

    /** Another rank has finished what this one failed. Returns whether that is once too often. */
    boolean strike() {
        return ++strikes >= (failuresInARow >= FEW_STRIKES ? FEW_STRIKES : MANY_STRIKES);
    }

    /** How long a task that failed here waits for another rank, which may be busy for hours. */
    long shunningNanos() {
        return FIRST_SHUNNING_NANOS << Math.min(Math.max(0, failuresSinceGoodRetry - 1), MOST_DOUBLINGS);
    }
}
