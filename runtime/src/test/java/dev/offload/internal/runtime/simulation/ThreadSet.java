package dev.offload.internal.runtime.simulation;

import java.util.function.BooleanSupplier;

/** The threads of one simulated process. They are paused together, and die together. */
class ThreadSet {
    /** Unwinds a thread of a dead process, which is cut off from all else by then. */
    static final class Killed extends Error {
        Killed() {
            super(null, null, false, false);
        }
    }

    final World world;
    final Scheduler scheduler;

    private int threads;
    private long pausedUntilNanos;
    private boolean dead;

    ThreadSet(World world) {
        this.world = world;
        scheduler = world.scheduler;
    }

    Thread newThread(String name, Runnable body) {
        return scheduler.newThread(this, name, body);
    }

    void startAfter(long nanos, String name, Runnable body) {
        newThread(name, () -> {
                    sleep(nanos);
                    body.run();
                })
                .start();
    }

    void sleep(long nanos) {
        await(() -> false, nanos);
    }

    /** Returns false if the time is up first. */
    boolean await(BooleanSupplier condition, long limitNanos) {
        boolean holds = scheduler.await(() -> dead || condition.getAsBoolean(), limitNanos);
        if (dead) {
            throw new Killed();
        }
        return holds;
    }

    void pause(long nanos) {
        pausedUntilNanos = Math.max(pausedUntilNanos, scheduler.nowNanos() + nanos);
    }

    boolean isPaused() {
        return !dead && scheduler.nowNanos() < pausedUntilNanos;
    }

    long pausedUntilNanos() {
        return pausedUntilNanos;
    }

    void markDead() {
        dead = true;
    }

    boolean isDead() {
        return dead;
    }

    boolean hasThreads() {
        return threads > 0;
    }

    void onThreadStarted() {
        threads++;
    }

    void onThreadEnded() {
        threads--;
    }
}
