package dev.offload.internal.runtime.rank.control;

import org.jspecify.annotations.Nullable;

/**
 * Where a member is to stop for its gang's checkpoint. The host asks all members how many iterations they have begun, and
 * then names the first that none has. In between, a member begins no other.
 */
public final class IterationStops {
    public enum Stop {
        NONE,
        CHECKPOINT,
        YIELD
    }

    private long attempt;
    private long begun;
    private long stopAt;
    private Stop stop = Stop.NONE;
    private volatile boolean held;

    /** Returns how many iterations have begun. */
    synchronized long hold(long attempt) {
        switchTo(attempt);
        held = attempt == this.attempt;
        return begun;
    }

    synchronized void stopAt(long attempt, long iteration, Stop stop) {
        if (attempt == this.attempt) {
            stopAt = iteration;
            this.stop = stop;
            held = false;
        }
    }

    public boolean isHeld() {
        return held;
    }

    /** Null if the member is held, and must ask again. */
    public synchronized @Nullable Stop tryBegin(long attempt) {
        switchTo(attempt);
        return held ? null : ++begun == stopAt ? stop : Stop.NONE;
    }

    /** The host's question may overtake the task that it is about. */
    private void switchTo(long next) {
        if (next > attempt) {
            attempt = next;
            begun = 0;
            stopAt = 0;
            held = false;
        }
    }
}
