package dev.offload.internal.recovery;

/** Time as the host lived it. A long gap between ticks means that the host was paused, and counts as a short one. */
final class RunClock {
    private final long longestStepNanos;
    private boolean started;
    private long lastReadingNanos;
    private long nowNanos;

    RunClock(long longestStepNanos) {
        this.longestStepNanos = longestStepNanos;
    }

    void advanceTo(long readingNanos) {
        nowNanos += started ? Math.min(readingNanos - lastReadingNanos, longestStepNanos) : 0;
        lastReadingNanos = readingNanos;
        started = true;
    }

    long nowNanos() {
        return nowNanos;
    }
}
