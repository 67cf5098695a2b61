package dev.offload.internal.runtime.process;

import java.time.Duration;

/** Notices that the MPI thread is stuck in a call. No call can be interrupted, so the only cure is a new host. */
final class Watchdog {
    /** How long a spawn may go on once its rank is known to be dead. */
    private static final long AFTER_DEATH_NANOS = 3_000_000_000L;
    /** A longer gap between checks means that the host was paused. */
    private static final long LONGEST_STEP_NANOS = 500_000_000;

    private final long limitNanos;
    private long checkedAtNanos = System.nanoTime();
    private long lastBeats;
    private long stuckNanos;
    private long stuckAfterDeathNanos;

    Watchdog(Duration limit) {
        limitNanos = limit.toNanos();
    }

    void observe(long nowNanos, long beats, boolean spawnedRankIsDead) {
        long step = Math.min(nowNanos - checkedAtNanos, LONGEST_STEP_NANOS);
        checkedAtNanos = nowNanos;
        stuckNanos = beats == lastBeats ? stuckNanos + step : 0;
        stuckAfterDeathNanos = beats == lastBeats && spawnedRankIsDead ? stuckAfterDeathNanos + step : 0;
        lastBeats = beats;
    }

    /** The rank that is being spawned should be killed, which may free the call. */
    boolean isOverdue() {
        return stuckNanos >= limitNanos;
    }

    boolean isHopeless() {
        return stuckAfterDeathNanos >= AFTER_DEATH_NANOS || stuckNanos >= limitNanos + AFTER_DEATH_NANOS;
    }
}
