package dev.offload.internal.recovery.state;

import org.jspecify.annotations.Nullable;

/** Tasks of which each waits for the one before, as in a fold. It tells how far ahead of its consumer a producer would run. */
public final class Chain {
    private @Nullable PendingTask first;
    private PendingTask last;
    private long valueBytes;

    Chain(PendingTask first) {
        this.first = first;
        last = first;
    }

    /** The length of the last large result that one of its tasks took; 0 if there was none. */
    public long valueBytes() {
        return valueBytes;
    }

    /** How many of its tasks have to complete before the one at this position can run. */
    public int tasksBefore(int position) {
        return first == null ? 0 : position - first.positionInChain();
    }

    /** Whether its first task takes a large result, and is on a rank. */
    public boolean isConsuming() {
        return first != null && first.level() > 0 && first.attempt() != null;
    }

    boolean endsWith(PendingTask task) {
        return last == task;
    }

    void append(PendingTask task) {
        last.nextInChain = task;
        last = task;
    }

    void onTook(long bytes) {
        valueBytes = bytes;
    }

    void onSettled() {
        while (first != null && first.isSettled()) {
            PendingTask next = first.nextInChain;
            // Or a task that is still referred to would keep all later ones alive.
            first.nextInChain = null;
            first = next;
        }
    }
}
