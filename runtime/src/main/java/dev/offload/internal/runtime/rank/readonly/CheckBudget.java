package dev.offload.internal.runtime.rank.readonly;

/**
 * Decides which calls of one method a rank checks. The first is, and so is each that hides the cost. The others earn time, half
 * for the first digests of shared values and half for comparing, so that neither can starve the other.
 */
public final class CheckBudget {
    private static final int TIMES_THE_COST_THAT_HIDES_IT = 50;
    private static final int TIMES_EACH_ACCOUNT = 2 * TIMES_THE_COST_THAT_HIDES_IT;

    /** The larger advance, because a value that has no first digest can never be checked. */
    private static final long WATCH_ADVANCE_NANOS = 20_000_000;

    private static final long COMPARE_ADVANCE_NANOS = 2_000_000;

    final String method;

    private long watchNanos = WATCH_ADVANCE_NANOS;
    private long compareNanos = COMPARE_ADVANCE_NANOS;
    private long lastCallNanos;
    private long lastDigestNanos;
    private boolean checkedOnce;
    private boolean caught;
    private boolean readUnwatched;

    public CheckBudget(String method) {
        this.method = method;
    }

    /** Before a call, whose length can only be guessed: whether to take a value's first digest, which commits to a second. */
    boolean mayWatch(boolean shared) {
        boolean may = isDue(2 * lastDigestNanos, lastCallNanos) || (shared ? watchNanos : compareNanos) > 0;
        readUnwatched |= shared && !may;
        return may;
    }

    void onWatched(boolean shared, long digestNanos) {
        lastDigestNanos = digestNanos;
        if (!isDue(2 * digestNanos, lastCallNanos)) {
            watchNanos -= shared ? 2 * digestNanos : 0;
            compareNanos -= shared ? 0 : 2 * digestNanos;
        }
    }

    void onCall(long callNanos) {
        lastCallNanos = callNanos;
        watchNanos += callNanos / TIMES_EACH_ACCOUNT;
        compareNanos += callNanos / TIMES_EACH_ACCOUNT;
    }

    /** After a call: whether to compare a value that has a digest. If so, that is paid for. */
    boolean takeComparison(long digestNanos) {
        if (isDue(digestNanos, lastCallNanos)) {
            return true;
        }
        if (compareNanos <= 0) {
            return false;
        }
        compareNanos -= digestNanos;
        return true;
    }

    void onChecked(boolean changed) {
        checkedOnce = true;
        caught |= changed;
    }

    /** Whether some call had a shared value of which no digest was taken. */
    boolean hasReadUnwatched() {
        return readUnwatched;
    }

    private boolean isDue(long costNanos, long callNanos) {
        return !checkedOnce || caught || costNanos * TIMES_THE_COST_THAT_HIDES_IT <= callNanos;
    }
}
