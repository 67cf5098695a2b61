package dev.offload.internal.runtime.wire;

/**
 * Decides when a thread that finds no work goes to sleep. Waking a sleeper costs tens of microseconds, so it first
 * looks on for about that long. It yields as it does, because the thread that it waits for may need the core.
 */
public final class Patience {
    private static final long LOOK_ON_NANOS = 100_000;

    private long idleSinceNanos;
    private boolean idle;

    public void onWork() {
        idle = false;
    }

    /** Yields and returns true, or returns false if it is time to sleep. */
    public boolean lookOn() {
        if (idleNanos() >= LOOK_ON_NANOS) {
            return false;
        }
        yieldCore();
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
