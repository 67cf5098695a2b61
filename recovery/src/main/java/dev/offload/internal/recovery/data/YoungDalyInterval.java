package dev.offload.internal.recovery.data;

import dev.offload.internal.recovery.state.RunClock;

/**
 * How long work may go without a gang checkpoint: as the user says, or else by Young's and Daly's
 * rule, from what the run has seen. It also knows what a write costs.
 */
public final class YoungDalyInterval {
    /** A run is taken to have begun this long before, with one loss, so that there is a rate from the start. */
    private static final double PRIOR_NANOS = 3600e9;
    /** A write costs what this many bytes do, even if it is empty. */
    private static final double OVERHEAD_BYTES = 1 << 20;

    private final long fixedNanos;
    private final RunClock clock;
    private double nanosPerByte = 2;
    private int losses;

    /** {@code fixedNanos} is 0 if the user has set none. */
    public YoungDalyInterval(long fixedNanos, RunClock clock) {
        this.fixedNanos = fixedNanos;
        this.clock = clock;
    }

    public void onLoss() {
        losses++;
    }

    public void onWritten(long bytes, long tookNanos) {
        nanosPerByte = (nanosPerByte + tookNanos / (bytes + OVERHEAD_BYTES)) / 2;
    }

    /** 0 if the user has set none. */
    long fixedNanos() {
        return fixedNanos;
    }

    long nanosToWrite(long bytes) {
        return (long) (nanosPerByte * (bytes + OVERHEAD_BYTES));
    }

    public long nanosFor(long bytes) {
        if (fixedNanos > 0) {
            return fixedNanos;
        }
        double cost = nanosPerByte * (bytes + OVERHEAD_BYTES);
        double betweenLosses = (clock.nowNanos() + PRIOR_NANOS) / (losses + 1);
        return (long) (cost < betweenLosses / 2 ? Math.sqrt(2 * cost * betweenLosses) - cost : betweenLosses);
    }
}
