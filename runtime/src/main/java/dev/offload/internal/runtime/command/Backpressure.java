package dev.offload.internal.runtime.command;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Counts the work that has not ended, and holds a caller back while there is too much of it. */
public final class Backpressure {
    private final long maxTasks;
    private final long maxBytes;
    private final AtomicLong tasks = new AtomicLong();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong callbacks = new AtomicLong();
    private final AtomicInteger waiters = new AtomicInteger();
    private volatile boolean stopped;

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

    public void stop() {
        stopped = true;
        wakeWaiters();
    }

    /** More than one place, so that a held-back caller is not woken for every task. */
    private boolean hasAmpleRoom() {
        return tasks.get() < maxTasks - maxTasks / 16 && bytes.get() < maxBytes;
    }

    private synchronized void waitUntil(BooleanSupplier condition) throws InterruptedException {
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
