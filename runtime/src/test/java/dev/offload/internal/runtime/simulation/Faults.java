package dev.offload.internal.runtime.simulation;

import static dev.offload.internal.runtime.simulation.Scheduler.MICROSECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.MILLISECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.SECOND;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Strikes the ranks, the nodes and the host at random times. Such faults seldom hit a window of microseconds, so others
 * lie in wait for certain messages. A start of the host has only so many of each, so it must end.
 */
final class Faults {
    /** The rest of the timeout allows for the host's coarse ticks. */
    static final long HARMLESS_SILENCE_NANOS = Run.RANK_TIMEOUT_NANOS * 7 / 8;

    private enum Kind {
        KILL,
        PAUSE,
        LATE_RING,
        LATE_LIFELINE,
        CUT_NODE,
        LOSE_NODE,
        FAILED_SPAWNS,
        HOST_PAUSE
    }

    private final Host host;
    private final World world;
    private final List<Kind> kinds = new ArrayList<>();
    private final Map<String, Boolean> awaitedCues = new HashMap<>();
    private final long longestGapNanos;
    private final double orderShare;
    private int faultsLeft;
    private int ambushesLeft;
    private boolean stopped;

    Faults(Host host) {
        this.host = host;
        world = host.world;
        // Most runs lack some kinds, so that the others come thick enough to meet.
        for (int count = world.between(1, 8); kinds.size() < count; ) {
            kinds.add(world.oneOf(List.of(Kind.values())));
        }
        if (host.run.scripts.areAboutData) {
            kinds.add(Kind.LOSE_NODE);
        }
        longestGapNanos = world.nanosBetween(10 * MILLISECOND, 10 * SECOND);
        orderShare = world.oneOf(List.of(0.0, 0.0, 0.5));
        faultsLeft = world.between(0, 10);
        ambushesLeft = world.between(0, 6);
    }

    void start() {
        world.scheduler.after(world.nanosBetween(MILLISECOND, longestGapNanos), () -> {
            if (faultsLeft-- > 0 && hasVictims()) {
                strike(world.oneOf(kinds), world.oneOf(host.cluster.ranks()));
                start();
            }
        });
    }

    boolean haveStopped() {
        return stopped;
    }

    void stop() {
        stopped = true;
        faultsLeft = 0;
        ambushesLeft = 0;
    }

    /** Something of this kind has just happened near a rank. */
    void onCue(String cue, Rank near) {
        if (ambushesLeft > 0 && awaitedCues.computeIfAbsent(cue, first -> world.chance(0.2)) && world.chance(0.3)) {
            world.scheduler.after(world.nanosBetween(MICROSECOND, 10 * MILLISECOND), () -> ambush(near));
        }
    }

    private boolean hasVictims() {
        return !host.cluster.closed && !host.cluster.ranks().isEmpty();
    }

    private void ambush(Rank near) {
        if (ambushesLeft-- <= 0 || !hasVictims()) {
            return;
        }
        Rank victim = world.chance(0.6) ? near : world.oneOf(host.cluster.ranks());
        if (world.chance(orderShare)) {
            host.orders.giveAtRandom(0);
        } else {
            strike(world.oneOf(List.of(Kind.KILL, Kind.KILL, Kind.KILL, Kind.PAUSE, Kind.LATE_RING)), victim);
        }
    }

    private void strike(Kind kind, Rank rank) {
        long nanos = duration();
        world.trace("fault", kind + " of " + nanos / MILLISECOND + " ms, " + rank);
        switch (kind) {
            case KILL -> rank.die(Rank.KILLED);
            case PAUSE -> ifUndisturbed(rank, () -> rank.pause(nanos));
            case LATE_RING -> rank.holdUpRing(nanos);
            case LATE_LIFELINE -> ifUndisturbed(rank, () -> rank.holdUpLifeline(nanos));
            case CUT_NODE -> host.cluster.cutOff(rank.node, nanos);
            case LOSE_NODE -> loseNode(rank.node);
            case FAILED_SPAWNS -> host.cluster.doomSpawns(world.between(1, 6));
            case HOST_PAUSE -> {
                world.markIf(nanos > Run.RANK_TIMEOUT_NANOS, Branch.HOST_PAUSED_PAST_RANK_TIMEOUT);
                host.pause(nanos);
            }
        }
    }

    /** Under Open MPI that ends the host too, but a store and ranks can also be killed without it. */
    private void loseNode(String node) {
        if (host.run.stores.lose(node)) {
            world.mark(Branch.NODE_LOST);
            host.cluster.ranks().stream().filter(rank -> rank.node.equals(node)).forEach(rank -> rank.die(Rank.KILLED));
            if (world.chance(0.5)) {
                host.kill();
            }
        }
    }

    private long duration() {
        return switch (world.between(1, 4)) {
            case 1 -> world.nanosBetween(MILLISECOND, HARMLESS_SILENCE_NANOS);
            case 2 -> HARMLESS_SILENCE_NANOS;
            case 3 -> Run.RANK_TIMEOUT_NANOS + SECOND / 2; // Ends just as the rank is fenced.
            default -> world.nanosBetween(Run.RANK_TIMEOUT_NANOS, 15 * SECOND);
        };
    }

    private static void ifUndisturbed(Rank rank, Runnable fault) {
        if (rank.isUndisturbed()) {
            fault.run();
        }
    }
}
