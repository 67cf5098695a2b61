package dev.offload.internal.common.concurrent;

import java.util.function.BooleanSupplier;

/**
 * A thread of the simulation, which runs one thread at a time on a clock of its own. {@link Waits} and {@link Daemons}
 * turn to it where other threads turn to the JVM. Only tests extend it.
 */
public abstract class SimulatedThread extends Thread {
    protected SimulatedThread(String name) {
        super(name);
    }

    protected abstract long nanoTime();

    /** Returns at an {@link #unpark} or an interrupt, or when the time is up. {@code Long.MAX_VALUE} is for ever. */
    protected abstract void park(long nanos);

    protected abstract void unpark();

    /** Lets the other threads run until the condition holds. */
    protected abstract void await(BooleanSupplier condition);

    /** Makes another thread of the same simulated process. */
    protected abstract Thread newThread(String name, Runnable body);
}
