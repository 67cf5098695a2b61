package dev.offload.internal.common.concurrent;

/**
 * Decides when a thread that finds no work goes to sleep. Waking a sleeper costs tens of microseconds, so it first
 * looks on for about that long. It yields as it does, because the thread that it waits for may need the core.
 */
public final class SpinThenPark {
    private static final long LOOK_ON_NANOS = 100_000;

    /** A yield that takes this long gave a whole time slice to a thread that computes. */
    private static final long LOST_SLICE_NANOS = 1_000_000;

    private static final long CROWDED_NANOS = 20_000_000;

    /** Until then the process does not yield: the kernel lets a sleeper that wakes go first, but not a yielder. */
    private static volatile long crowdedUntilNanos = System.nanoTime();

    private long idleSinceNanos;
    private boolean idle;

    public void onWork() {
        idle = false;
    }

    /** Yields and returns true, or returns false if it is time to sleep. */
    public boolean lookOn() {
        if (Thread.currentThread() instanceof SimulatedThread) {
            return false; // No other thread runs until this one sleeps.
        }
        long idleNanos = idleNanos();
        long before = idleSinceNanos + idleNanos;
        if (idleNanos >= LOOK_ON_NANOS || before - crowdedUntilNanos < 0) {
            return false;
        }
        yieldCore();
        long after = System.nanoTime();
        if (after - before > LOST_SLICE_NANOS) {
            crowdedUntilNanos = after + CROWDED_NANOS;
        }
        return true;
    }

    public long idleNanos() {
        long now = System.nanoTime();
        if (!idle) {
            idle = true;
            idleSinceNanos = now;
        }
        return now - idleSinceNanos;
    }

    @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on it.
    private static void yieldCore() {
        Thread.yield();
    }
}
