package dev.offload.internal.runtime.simulation;

import dev.offload.internal.common.concurrent.SimulatedThread;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Simulated time, and the turns of the threads. Exactly one thread runs. When it waits, it runs the timers itself,
 * until one of them gives a thread the turn. Code takes no time.
 */
final class Scheduler {
    static final long MICROSECOND = 1_000;
    static final long MILLISECOND = 1_000_000;
    static final long SECOND = 1_000_000_000;
    static final long NEVER = Long.MAX_VALUE;

    /** Real time, far more than any seed takes. */
    private static final long PATIENCE_SECONDS = 120;

    private record Timer(long atNanos, long order, Runnable action) {}

    private final Queue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::atNanos).thenComparingLong(Timer::order));
    private final List<Turn> awaiting = new ArrayList<>();
    private final Semaphore over = new Semaphore(0);
    private final World world;
    private long nowNanos;
    private long timersSet;
    private Turn first;
    private volatile Turn running;

    /** The process whose code is running, be that in a thread or in a timer. */
    private ThreadSet acting;

    Scheduler(World world) {
        this.world = world;
    }

    /** Returns when the body has. The body must see to it that all other threads have ended. */
    void run(Runnable body) throws InterruptedException {
        first = new Turn(new ThreadSet(world), "simulation", body);
        first.start();
        nextTurn().permit.release();
        if (!over.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            AssertionError stuck =
                    new AssertionError(running.getName() + " spins, or waits without going through Waits");
            stuck.setStackTrace(running.getStackTrace());
            throw stuck;
        }
    }

    long nowNanos() {
        return nowNanos;
    }

    void at(long nanos, Runnable action) {
        timers.add(new Timer(nanos, timersSet++, action));
    }

    void after(long nanos, Runnable action) {
        at(nowNanos + nanos, action);
    }

    /** Has the running thread wait for the condition. Returns false if the time is up first. */
    boolean await(BooleanSupplier condition, long limitNanos) {
        Turn thread = running;
        long endNanos = limitNanos == NEVER ? NEVER : nowNanos + limitNanos;
        while (!condition.getAsBoolean()) {
            if (nowNanos >= endNanos) {
                return false;
            }
            thread.waitFor(condition, endNanos);
        }
        return true;
    }

    /** Whether the caller is a timer, which cannot wait. */
    boolean isInTimer() {
        return running == null;
    }

    void actAs(ThreadSet process) {
        acting = process;
    }

    Thread newThread(ThreadSet process, String name, Runnable body) {
        return new Turn(process, name, body);
    }

    private Turn nextTurn() {
        running = null;
        while (running == null) {
            try {
                awaiting.removeIf(Turn::wakeIfReady);
                Timer timer = timers.remove();
                nowNanos = timer.atNanos();
                timer.action().run();
            } catch (RuntimeException | Error e) {
                world.fail(e);
            }
        }
        return running;
    }

    private final class Turn extends SimulatedThread {
        private final Semaphore permit = new Semaphore(0);
        private final ThreadSet process;
        private final Runnable body;
        private BooleanSupplier condition;
        private boolean unparked;
        private boolean interruptPending;

        /** Counts its turns, so that a timer from an earlier wait does nothing. */
        private long turns;

        Turn(ThreadSet process, String name, Runnable body) {
            super(name);
            this.process = process;
            this.body = body;
            setDaemon(true);
        }

        @Override
        public synchronized void start() {
            process.onThreadStarted();
            wakeAt(soon());
            super.start();
        }

        @Override
        public void run() {
            permit.acquireUninterruptibly();
            try {
                body.run();
            } catch (RuntimeException | Error e) {
                if (!process.isDead()) {
                    world.fail(e);
                }
            }
            process.onThreadEnded();
            (equals(first) ? over : nextTurn().permit).release();
        }

        /** The JVM's flag is set only in the thread's own turn, or it would wake out of turn. */
        @Override
        public void interrupt() {
            if (equals(running)) {
                super.interrupt();
            } else {
                interruptPending = true;
            }
        }

        @Override
        public boolean isInterrupted() {
            return interruptPending || super.isInterrupted();
        }

        @Override
        protected long nanoTime() {
            return nowNanos;
        }

        @Override
        protected void park(long nanos) {
            Scheduler.this.await(() -> unparked || isInterrupted(), nanos);
            unparked = false;
        }

        @Override
        protected void unpark() {
            unparked = true;
        }

        @Override
        protected void await(BooleanSupplier condition) {
            Scheduler.this.await(condition, NEVER);
        }

        @Override
        protected Thread newThread(String name, Runnable body) {
            return new Turn(acting, name, body);
        }

        private void waitFor(BooleanSupplier wanted, long endNanos) {
            condition = wanted;
            awaiting.add(this);
            if (endNanos != NEVER) {
                wakeAt(endNanos);
            }
            interruptPending |= Thread.interrupted();
            Turn next = nextTurn();
            if (!equals(next)) {
                next.permit.release();
                permit.acquireUninterruptibly();
            }
            if (interruptPending) {
                interruptPending = false;
                super.interrupt();
            }
        }

        private boolean wakeIfReady() {
            boolean ready = condition.getAsBoolean();
            if (ready) {
                wakeAt(soon());
            }
            return ready;
        }

        private long soon() {
            return nowNanos + world.nanosBetween(MICROSECOND, MILLISECOND);
        }

        private void wakeAt(long nanos) {
            long turn = turns;
            at(nanos, () -> {
                if (turn == turns && process.isPaused()) {
                    wakeAt(process.pausedUntilNanos());
                } else if (turn == turns) {
                    turns++;
                    awaiting.remove(this);
                    acting = process;
                    running = this;
                }
            });
        }
    }
}
