package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;

import java.util.ArrayList;
import java.util.List;

/** Strikes the ranks, the nodes and the host at random. A run has only so many faults, so it must end. */
final class SimulatedFaults {
    /** A silence up to this long must be harmless. The rest of the timeout allows for the host's coarse ticks. */
    static final long SHORT_NANOS = SimulatedCluster.RANK_TIMEOUT_NANOS * 7 / 8;

    private enum Kind {
        KILL,
        PAUSE,
        LATE_RING,
        LATE_LIFELINE,
        CUT_NODE,
        FAILED_SPAWNS,
        HOST_PAUSE
    }

    private final SimulatedWorld world;
    private final List<Kind> kinds = new ArrayList<>();
    private final long longestGapNanos;
    private int left;

    SimulatedFaults(SimulatedWorld world) {
        this.world = world;
        // Most runs lack some kinds, so that the others come thick enough to meet.
        for (int count = world.between(1, 8); kinds.size() < count; ) {
            kinds.add(world.oneOf(List.of(Kind.values())));
        }
        longestGapNanos = world.nanosBetween(10 * MILLISECOND, 10 * SECOND);
        left = world.between(0, 15);
    }

    void start(SimulatedNodes<?> cluster, SimulatedHost host) {
        world.after(world.nanosBetween(MILLISECOND, longestGapNanos), () -> {
            if (left > 0) {
                left--;
                strike(world.oneOf(kinds), world.oneOf(cluster.ranks()), cluster, host);
                start(cluster, host);
            }
        });
    }

    void stop() {
        left = 0;
    }

    private void strike(Kind kind, SimulatedProcess rank, SimulatedNodes<?> cluster, SimulatedHost host) {
        long nanos = duration();
        world.trace("fault", kind + " of " + nanos / MILLISECOND + " ms, " + rank);
        switch (kind) {
            case KILL -> rank.die(SimulatedProcess.KILLED);
            case PAUSE -> ifUndisturbed(rank, () -> rank.pause(nanos));
            case LATE_RING -> rank.holdUpRing(nanos);
            case LATE_LIFELINE -> ifUndisturbed(rank, () -> rank.holdUpLifeline(nanos));
            case CUT_NODE -> cluster.cutOff(rank.node, nanos);
            case FAILED_SPAWNS -> cluster.doomSpawns(world.between(1, 6));
            case HOST_PAUSE -> {
                world.markIf(
                        nanos > SimulatedCluster.RANK_TIMEOUT_NANOS, SimulationBranch.HOST_PAUSED_PAST_RANK_TIMEOUT);
                host.pause(nanos);
            }
        }
    }

    private long duration() {
        return switch (world.between(1, 4)) {
            case 1 -> world.nanosBetween(MILLISECOND, SHORT_NANOS);
            case 2 -> SHORT_NANOS;
            case 3 -> SimulatedCluster.RANK_TIMEOUT_NANOS + SECOND / 2; // Ends just as the rank is fenced.
            default -> world.nanosBetween(SimulatedCluster.RANK_TIMEOUT_NANOS, 15 * SECOND);
        };
    }

    private static void ifUndisturbed(SimulatedProcess rank, Runnable fault) {
        if (rank.isUndisturbed()) {
            fault.run();
        }
    }
}
