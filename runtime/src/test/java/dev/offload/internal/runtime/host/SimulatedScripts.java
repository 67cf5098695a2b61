package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;

import dev.offload.internal.recovery.GangSpec;
import dev.offload.internal.recovery.TaskPolicy;
import dev.offload.internal.runtime.call.CallOptions;
import dev.offload.internal.runtime.host.SimulatedScript.Child;
import dev.offload.internal.runtime.host.SimulatedScript.Then;
import dev.offload.internal.runtime.host.SimulatedTask.Vice;
import dev.offload.internal.runtime.submission.Call;
import java.util.ArrayList;
import java.util.List;

/** Makes up a run's scripts. Each run has a character of its own, because an even mix never reaches the extremes. */
final class SimulatedScripts {
    private static final int DEEPEST = 3;

    private final List<SimulatedScript> byNumber = new ArrayList<>();
    private final SimulatedWorld world;
    private final int ranks;
    private final long longestStepNanos;
    private final double gangShare;
    private final double parentShare;
    private final double deviceShare;
    private final double viceShare;

    SimulatedScripts(SimulatedWorld world, int ranks) {
        this.world = world;
        this.ranks = ranks;
        longestStepNanos = world.nanosBetween(100 * MICROSECOND, 2 * SECOND);
        gangShare = world.oneOf(List.of(0.0, 0.1, 0.3, 0.8));
        parentShare = world.oneOf(List.of(0.0, 0.1, 0.4));
        deviceShare = world.oneOf(List.of(0.0, 0.0, 0.3));
        viceShare = world.oneOf(List.of(0.0, 0.05, 0.25));
    }

    SimulatedScript of(Call call) {
        return byNumber.get((Integer) call.name.firstArgument());
    }

    SimulatedScript next(boolean mayBeGang) {
        return next(mayBeGang, 0);
    }

    /** A gang that does nothing wrong. */
    SimulatedScript probe(int size) {
        CallOptions options =
                new CallOptions(new TaskPolicy(0, 1, 0), true, "", 0, new GangSpec(size, size, size, 0, 0));
        return add(new SimulatedScript(byNumber.size(), options, 1, MILLISECOND, Vice.NONE, 0, 0, 0, 0, List.of()));
    }

    private SimulatedScript next(boolean mayBeGang, int depth) {
        GangSpec gang = mayBeGang && world.chance(gangShare) ? gang() : null;
        boolean parent = gang == null && depth < DEEPEST && world.chance(parentShare);
        List<Child> children = parent ? children(depth + 1) : List.of();
        int steps = gang != null ? world.between(1, 10) : parent || world.chance(0.7) ? 1 : world.between(2, 3);
        long stepNanos = world.nanosBetween(5 * MICROSECOND, longestStepNanos);
        Vice vice = world.chance(viceShare) ? world.oneOf(List.of(Vice.values())) : Vice.NONE;
        boolean timed = vice == Vice.LOOPS || world.chance(0.1);
        long timeoutNanos = timed ? steps * stepNanos + world.nanosBetween(300 * MILLISECOND, 3 * SECOND) : 0;
        TaskPolicy policy = new TaskPolicy(world.between(0, 2), world.between(1, 4), timeoutNanos);
        int devices = !parent && world.chance(deviceShare) ? world.between(1, 3) : 0;
        return add(new SimulatedScript(
                byNumber.size(),
                new CallOptions(policy, true, "", devices, gang),
                steps,
                stepNanos,
                vice,
                world.between(0, steps - 1),
                world.chance(0.3) ? Integer.MAX_VALUE : 1,
                world.between(0, 3),
                gang != null && world.chance(0.2) ? world.between(gang.min(), gang.max()) : 0,
                children));
    }

    private GangSpec gang() {
        int min = world.between(1, world.chance(0.05) ? ranks + 1 : ranks);
        if (world.chance(0.4)) {
            return new GangSpec(min, min, min, 0, 0);
        }
        min = world.between(1, min);
        int preferred = min + world.between(0, 2);
        long inhibitorNanos = world.chance(0.6) ? 0 : world.nanosBetween(MILLISECOND, SECOND);
        return new GangSpec(
                min, preferred, preferred + world.between(0, 3), inhibitorNanos, world.oneOf(List.of(0, 0, 3)));
    }

    private List<Child> children(int depth) {
        List<Child> children = new ArrayList<>();
        for (int count = world.between(1, 3); children.size() < count; ) {
            int last = children.size() - 1;
            boolean chained = last >= 0 && children.get(last).then() != Then.CANCELS && world.chance(0.3);
            Then then = world.chance(0.1) ? Then.CANCELS : world.chance(0.3) ? Then.JOINS : Then.GOES_ON;
            children.add(new Child(next(true, depth), chained ? List.of(last) : List.of(), then));
        }
        return children;
    }

    private SimulatedScript add(SimulatedScript script) {
        byNumber.add(script);
        return script;
    }
}
