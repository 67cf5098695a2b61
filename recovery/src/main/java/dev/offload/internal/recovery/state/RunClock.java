package dev.offload.internal.recovery.state;

/** Time as the host lived it. A long gap between ticks means that the host was paused, and counts as a short one. */
public final class RunClock {
    public static final long NEVER = Long.MAX_VALUE;

    private final long longestStepNanos;
    private boolean started;
    private long lastReadingNanos;
    private long nowNanos;

    public RunClock(long longestStepNanos) {
        this.longestStepNanos = longestStepNanos;
    }

    public void advanceTo(long readingNanos) {
        nowNanos += started ? Math.min(readingNanos - lastReadingNanos, longestStepNanos) : 0;
        lastReadingNanos = readingNanos;
        started = true;
    }

    public long nowNanos() {
        return nowNanos;
    }
}
