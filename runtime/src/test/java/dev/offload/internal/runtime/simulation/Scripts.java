package dev.offload.internal.runtime.simulation;

import static dev.offload.internal.runtime.simulation.Scheduler.MICROSECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.MILLISECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.SECOND;

import dev.offload.DeviceKind;
import dev.offload.GangSize;
import dev.offload.TaskOptions;
import dev.offload.internal.runtime.simulation.Script.Bulk;
import dev.offload.internal.runtime.simulation.Script.Child;
import dev.offload.internal.runtime.simulation.Script.Then;
import dev.offload.internal.runtime.simulation.Script.Vice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Makes up a run's scripts. Each run has a character of its own, because an even mix never reaches the extremes. */
final class Scripts {
    private static final int DEEPEST = 3;
    private static final int MOST_WITH_CHILDREN = 30;

    /** Whether most of its results are large, and go into other tasks, which seldom fail. */
    final boolean areAboutData;

    private final List<Script> byNumber = new ArrayList<>();
    private final World world;
    private final int ranks;
    private final long longestStepNanos;
    private final double gangShare;
    private final double parentShare;
    private final double deviceShare;
    private final double viceShare;
    private final double bulkyShare;
    private final double erraticShare;
    private final double unrepeatableShare;
    private final List<Vice> vices;

    /** Whether its first task makes its rank fail all others, and these have retries to spare. */
    private final boolean sickly;

    Scripts(World world, int ranks) {
        this.world = world;
        this.ranks = ranks;
        longestStepNanos = world.nanosBetween(100 * MICROSECOND, 5 * SECOND);
        sickly = ranks > 1 && world.chance(0.1);
        areAboutData = !sickly && world.chance(0.35);
        gangShare = sickly ? 0 : areAboutData ? 0.05 : world.oneOf(List.of(0.0, 0.1, 0.3, 0.8));
        parentShare = world.oneOf(List.of(0.0, 0.1, 0.4));
        deviceShare = areAboutData ? 0.05 : world.oneOf(List.of(0.0, 0.0, 0.3));
        erraticShare = areAboutData ? world.oneOf(List.of(0.0, 0.3, 0.7)) : 0;
        unrepeatableShare = world.oneOf(List.of(0.0, 0.0, 0.3));
        bulkyShare = areAboutData ? 0.85 : world.oneOf(List.of(0.0, 0.05, 0.25));
        viceShare = world.oneOf(List.of(0.0, 0.1, 0.3, 0.7));
        vices = world.chance(0.5) ? List.of(Vice.values()) : List.of(Vice.LOOPS, world.oneOf(List.of(Vice.values())));
    }

    Script get(int number) {
        return byNumber.get(number);
    }

    /** The journal knows a task's script by its label. */
    Script labelled(String label) {
        return get(Integer.parseInt(label));
    }

    int count() {
        return byNumber.size();
    }

    Script next(boolean mayBeGang) {
        return next(mayBeGang, 0);
    }

    /** One that does nothing wrong: a gang of this size, or for 0 a plain task. */
    Script harmless(int gangSize) {
        TaskOptions options = labelled(TaskOptions.none().withRetries(0).withMaxRankDeaths(3));
        options = gangSize == 0 ? options : options.withGang(GangSize.of(gangSize));
        return add(new Script(count(), options, 1, MILLISECOND, Vice.NONE, 0, 0, 0, 0, Bulk.NONE, false, List.of()));
    }

    private Script next(boolean mayBeGang, int depth) {
        GangSize gang = mayBeGang && world.chance(gangShare) ? gangSize() : null;
        boolean parent = gang == null && depth < DEEPEST && count() < MOST_WITH_CHILDREN && world.chance(parentShare);
        List<Child> children = parent ? children(depth + 1) : List.of();
        int steps = gang != null ? world.between(1, 10) : world.chance(0.6) ? 1 : world.between(2, 4);
        long stepNanos = world.nanosBetween(5 * MICROSECOND, longestStepNanos);
        Vice vice = sickly ? (count() == 0 ? Vice.SICKENS_ITS_RANK : Vice.NONE) : randomVice();
        boolean harmsRank = vice == Vice.SICKENS_ITS_RANK || vice == Vice.SPOILS_ITS_RANK;

        boolean erratic = depth == 0 && gang == null && !parent && world.chance(erraticShare);
        TaskOptions options = TaskOptions.none()
                .withRetries(sickly ? 2 : world.between(0, 2))
                .withMaxRankDeaths(world.between(1, 4))
                .withKeepResult(erratic || world.chance(0.8));
        if (world.chance(unrepeatableShare)) {
            options = options.withRepeatable(false);
        }
        if (vice == Vice.LOOPS || world.chance(0.15)) {
            options = options.withTimeout(
                    Duration.ofNanos(steps * stepNanos + world.nanosBetween(100 * MILLISECOND, 3 * SECOND)));
        }
        if (!parent && world.chance(deviceShare)) {
            options = options.withDevice(world.oneOf(List.of(DeviceKind.CUDA, DeviceKind.OPENCL, DeviceKind.ANY)));
        }
        if (gang != null) {
            options = options.withGang(gang).withInhibitor(world.oneOf(List.of("1ms", "1ms", "500ms", "3 iterations")));
        }
        return add(new Script(
                count(),
                labelled(options),
                steps,
                stepNanos,
                vice,
                harmsRank ? steps - 1 : world.between(0, steps - 1),
                world.chance(0.4) ? Integer.MAX_VALUE : 1,
                world.between(0, 3),
                gang != null && world.chance(0.2) ? world.between(gang.min(), gang.max()) : 0,
                world.chance(bulkyShare) ? randomBulk() : Bulk.NONE,
                erratic,
                children));
    }

    private Bulk randomBulk() {
        return world.chance(0.1) ? Bulk.ARGUMENT : world.chance(0.25) ? Bulk.PARTS : Bulk.RESULT;
    }

    private Vice randomVice() {
        return world.chance(viceShare) ? world.oneOf(vices) : Vice.NONE;
    }

    private GangSize gangSize() {
        int least = world.between(1, world.chance(0.05) ? ranks + 1 : ranks);
        if (world.chance(0.4)) {
            return GangSize.of(least);
        }
        int min = world.between(1, least);
        int preferred = min + world.between(0, 2);
        return GangSize.between(min, preferred, preferred + world.between(0, 3));
    }

    private List<Child> children(int depth) {
        List<Child> children = new ArrayList<>();
        Then before = Then.CANCELS;
        for (int count = world.between(1, 3); children.size() < count; ) {
            boolean chained = before != Then.CANCELS && world.chance(0.3);
            before = world.chance(0.1) ? Then.CANCELS : world.chance(0.3) ? Then.JOINS : Then.GOES_ON;
            children.add(new Child(next(true, depth), chained, before));
        }
        return children;
    }

    private TaskOptions labelled(TaskOptions options) {
        return options.withLabel(String.valueOf(count()));
    }

    private Script add(Script script) {
        byNumber.add(script);
        return script;
    }
}
