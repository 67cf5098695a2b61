package dev.offload.internal.runtime.simulation;

import static dev.offload.internal.runtime.simulation.Scheduler.SECOND;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** One seed's chance and time, and what came of it: a trace, the branches reached, and the first broken promise. */
final class World {
    final Scheduler scheduler = new Scheduler(this);
    final Set<Branch> branches = EnumSet.noneOf(Branch.class);

    private final SplittableRandom random;
    private final Consumer<String> tracer;
    private Throwable failure;

    /** {@code tracer} is null for no trace. */
    World(long seed, Consumer<String> tracer) {
        random = new SplittableRandom(seed);
        this.tracer = tracer;
    }

    /** Does not throw, because it is often called from code that would take that for a task's or a disk's failure. */
    void check(boolean holds, String breach, Object... details) {
        if (!holds) {
            fail(new AssertionError(breach + ": " + Arrays.toString(details)));
        }
    }

    void fail(Throwable cause) {
        if (failure == null) {
            trace("FAILED", cause);
            failure = cause;
        }
    }

    /** Null if there is none. */
    Throwable failure() {
        return failure;
    }

    void mark(Branch branch) {
        branches.add(branch);
    }

    void markIf(boolean condition, Branch branch) {
        if (condition) {
            mark(branch);
        }
    }

    void trace(Object who, Object what) {
        if (tracer != null && failure == null) {
            tracer.accept(String.format(
                    Locale.ROOT, "%14.9f %-8s %s", (double) nowNanos() / SECOND, who, withoutHashes(what)));
        }
    }

    /** Identity hashes are all that differs between two runs of a seed. */
    private static String withoutHashes(Object what) {
        return String.valueOf(what).replaceAll("[\\w.]+@\\p{XDigit}+", "...");
    }

    long nowNanos() {
        return scheduler.nowNanos();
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
}
