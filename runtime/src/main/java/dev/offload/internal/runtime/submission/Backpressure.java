package dev.offload.internal.runtime.submission;

import dev.offload.internal.common.concurrent.Waits;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Counts the work that has not ended, and holds a caller back while there is too much of it. Safe for many threads. */
public final class Backpressure {
    /** Until the store has said how large it is. */
    private static final long FIRST_MAX_STORED_BYTES = 64 << 20;

    private final long maxTasks;
    private final long maxBytes;
    private final AtomicLong tasks = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong storedBytes = new AtomicLong();
    private final AtomicLong callbacks = new AtomicLong();
    private final AtomicInteger waiters = new AtomicInteger();
    private volatile boolean stopped;
    private volatile long maxStoredBytes = FIRST_MAX_STORED_BYTES;
    private volatile boolean lineageOverBudget;

    public Backpressure(long maxTasks, long maxBytes) {
        this.maxTasks = maxTasks;
        this.maxBytes = maxBytes;
    }

    public void admit(long argumentBytes) throws InterruptedException {
        if (tasks.get() >= maxTasks || bytes.get() >= maxBytes) {
            waitUntil(this::hasAmpleRoom);
        }
        tasks.incrementAndGet();
        bytes.addAndGet(argumentBytes);
    }

    public void release(long endedTasks, long argumentBytes) {
        bytes.addAndGet(-argumentBytes);
        tasks.addAndGet(-endedTasks);
        wakeWaiters();
    }

    public void onCallbackDue() {
        callbacks.incrementAndGet();
    }

    public void onCallbackDone() {
        callbacks.decrementAndGet();
        wakeWaiters();
    }

    public long tasks() {
        return tasks.get();
    }

    /** A callback may call further tasks, so it counts as work, unless it is the one that waits. */
    public void awaitNone(boolean includingCallbacks) throws InterruptedException {
        waitUntil(() -> (!includingCallbacks || callbacks.get() == 0) && tasks.get() == 0);
    }

    /** Whether the heap holds too many calls for remaking, which only the disk can take off it. */
    public boolean isLineageOverBudget() {
        return lineageOverBudget;
    }

    /** Comes before a call stores its large arguments, so that those of unfinished calls fill half the store at most. */
    public void awaitRoomInStore() throws InterruptedException {
        if (storedBytes.get() >= maxStoredBytes) {
            waitUntil(() -> storedBytes.get() < maxStoredBytes);
        }
    }

    public void addStoredBytes(long change) {
        storedBytes.addAndGet(change);
        if (change < 0 && waiters.get() > 0) {
            synchronized (this) {
                notifyAll();
            }
        }
    }

    public long maxStoredBytes() {
        return maxStoredBytes;
    }

    public void setStoreBudget(long bytes) {
        maxStoredBytes = Math.max(1, bytes / 2);
    }

    public void setLineageOverBudget(boolean over) {
        lineageOverBudget = over;
    }

    public void stop() {
        stopped = true;
        wakeWaiters();
    }

    /** More than one place, so that a held-back caller is not woken for every task. */
    private boolean hasAmpleRoom() {
        return tasks.get() < maxTasks - maxTasks / 16 && bytes.get() < maxBytes;
    }

    private void waitUntil(BooleanSupplier condition) throws InterruptedException {
        Waits.beforeWaitingFor(() -> stopped || condition.getAsBoolean());
        waitOnMonitor(condition);
    }

    private synchronized void waitOnMonitor(BooleanSupplier condition) throws InterruptedException {
        waiters.incrementAndGet();
        try {
            while (!stopped && !condition.getAsBoolean()) {
                wait();
            }
        } finally {
            waiters.decrementAndGet();
        }
    }

    private void wakeWaiters() {
        if (waiters.get() > 0 && (stopped || hasAmpleRoom())) {
            synchronized (this) {
                notifyAll();
            }
        }
    }
}
