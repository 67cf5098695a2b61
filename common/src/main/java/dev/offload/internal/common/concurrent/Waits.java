package dev.offload.internal.common.concurrent;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's clock and waits, for the code that the simulation runs: the host's loop, its callers and the ranks. A wait
 * that does not go through here would hold up the whole simulation. Outside it, each costs one check of a type.
 */
public final class Waits {
    private Waits() {}

    public static long nanoTime() {
        return Thread.currentThread() instanceof SimulatedThread thread ? thread.nanoTime() : System.nanoTime();
    }

    public static void park(Object blocker) {
        if (Thread.currentThread() instanceof SimulatedThread thread) {
            thread.park(Long.MAX_VALUE);
        } else {
            LockSupport.park(blocker);
        }
    }

    public static void parkNanos(long nanos) {
        if (Thread.currentThread() instanceof SimulatedThread thread) {
            thread.park(nanos);
        } else {
            LockSupport.parkNanos(nanos);
        }
    }

    public static void unpark(@Nullable Thread parked) {
        if (parked instanceof SimulatedThread thread) {
            thread.unpark();
        } else {
            LockSupport.unpark(parked);
        }
    }

    public static <T extends @Nullable Object> T get(Future<T> future) throws InterruptedException, ExecutionException {
        if (Thread.currentThread() instanceof SimulatedThread thread) {
            thread.await(future::isDone);
        }
        return future.get();
    }

    public static <T extends @Nullable Object> T join(CompletableFuture<T> future) {
        if (Thread.currentThread() instanceof SimulatedThread thread) {
            thread.await(future::isDone);
        }
        return future.join();
    }

    @SuppressWarnings("LockNotBeforeTry") // The caller unlocks.
    public static void lock(ReentrantLock lock) {
        if (Thread.currentThread() instanceof SimulatedThread thread && !lock.isHeldByCurrentThread()) {
            thread.await(() -> !lock.isLocked());
        }
        lock.lock();
    }

    /** Goes before any other kind of wait, with the condition under which that one would return at once. */
    public static void beforeWaitingFor(BooleanSupplier condition) {
        if (Thread.currentThread() instanceof SimulatedThread thread) {
            thread.await(condition);
        }
    }
}
