package dev.offload.internal.runtime.host;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/** Virtual time and chance. All that happens in a simulated run is a timer here, so its seed decides all of it. */
final class SimulatedWorld {
    static final long MICROSECOND = 1_000;
    static final long MILLISECOND = 1_000_000;
    static final long SECOND = 1_000_000_000;
    static final long NEVER = Long.MAX_VALUE;

    private record Timer(long atNanos, long order, Runnable action) {}

    private final Queue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingLong(Timer::atNanos).thenComparingLong(Timer::order));
    private final SplittableRandom random;
    private final Set<Enum<?>> branches = new HashSet<>();
    private final boolean traced;
    private long nowNanos;
    private long timersSet;

    SimulatedWorld(long seed, boolean traced) {
        random = new SplittableRandom(seed);
        this.traced = traced;
    }

    static void check(boolean holds, String breach, Object... details) {
        if (!holds) {
            throw new AssertionError(breach + ": " + Arrays.toString(details));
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

    /** Returns false if the time is up first. */
    boolean runUntil(BooleanSupplier done, long limitNanos) {
        long deadlineNanos = nowNanos + limitNanos;
        while (!done.getAsBoolean()) {
            Timer next = timers.remove();
            if (next.atNanos() > deadlineNanos) {
                return false;
            }
            nowNanos = next.atNanos();
            next.action().run();
        }
        return true;
    }

    void dropTimers() {
        timers.clear();
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    /** Each order of magnitude is as likely as the next, because races live at all of them. */
    long nanosBetween(long least, long most) {
        return (long) (least * StrictMath.pow((double) most / least, random.nextDouble()));
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void mark(Enum<?> branch) {
        branches.add(branch);
    }

    void markIf(boolean condition, Enum<?> branch) {
        if (condition) {
            mark(branch);
        }
    }

    Set<Enum<?>> branches() {
        return branches;
    }

    void trace(Object who, Object what) {
        if (traced) {
            System.out.printf("%11.6f %-8s %s%n", (double) nowNanos / SECOND, who, what);
        }
    }
}
