package dev.offload.internal.transport.mpi;

import dev.offload.internal.common.concurrent.SpinThenPark;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Paces a thread that has to poll, since MPI only moves data while it is called: the longer idle, the longer it sleeps. */
final class Pacer {
    private static final long LONGEST_SLEEP_NANOS = 50_000_000;
    private static final int IDLE_TIME_PER_SLEEP = 8;

    private final SpinThenPark idle = new SpinThenPark();
    private volatile boolean woken;
    private volatile @Nullable Thread owner;

    /** For any thread. */
    void wake() {
        woken = true;
        LockSupport.unpark(owner);
    }

    /** Call after each round of polling. {@code maySleep} is asked last, and can still say no. */
    void pace(boolean worked, BooleanSupplier maySleep) {
        if (worked || woken) {
            woken = false;
            idle.onWork();
        } else if (!idle.lookOn() && maySleep.getAsBoolean()) {
            rest(Math.min(idle.idleNanos() / IDLE_TIME_PER_SLEEP, LONGEST_SLEEP_NANOS));
        }
    }

    /** Sleeps until woken, at the latest for this long. */
    void rest(long nanos) {
        owner = Thread.currentThread();
        if (!woken) {
            LockSupport.parkNanos(this, nanos);
        }
    }

    /** Another thread polls for now. Afterwards this one counts as having just worked. */
    void standDown(long nanos) {
        rest(nanos);
        woken = false;
        idle.onWork();
    }

    void forgetWakes() {
        woken = false;
    }
}
