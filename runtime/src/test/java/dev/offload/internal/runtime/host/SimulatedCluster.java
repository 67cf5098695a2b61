package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.wire.Errand;
import dev.offload.internal.runtime.wire.Signal;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The nodes and ranks of one start of the host, as its dispatcher reaches them. */
final class SimulatedCluster implements RankPort {
    static final long RANK_TIMEOUT_NANOS = 4 * SECOND;
    private static final long CANCEL_GRACE_NANOS = SECOND;
    private static final String HOST_NODE = "n0";

    private final Map<RankId, SimulatedRank> ranks = new LinkedHashMap<>();
    private final Map<Long, SimulatedAttempt> attempts = new HashMap<>();
    private final Map<String, Long> cutUntilNanos = new HashMap<>();
    private final SimulatedWorld world;
    private final SimulatedHost host;
    private final SimulatedFuse fuse;
    private final SimulationTaskChecker taskChecker;
    private final SimulationPoolChecker poolChecker;
    private final boolean sharesMemoryWithHost;
    private int doomedSpawns;

    SimulatedCluster(
            SimulatedWorld world,
            SimulatedHost host,
            SimulatedFuse fuse,
            SimulationTaskChecker taskChecker,
            SimulationPoolChecker poolChecker) {
        this.world = world;
        this.host = host;
        this.fuse = fuse;
        this.taskChecker = taskChecker;
        this.poolChecker = poolChecker;
        sharesMemoryWithHost = world.chance(0.8);
    }

    static PoolSpec randomPool(SimulatedWorld world) {
        Map<String, Integer> slotsByNode = new LinkedHashMap<>();
        int slots = 0;
        for (int nodes = world.between(1, 3); slotsByNode.size() < nodes; ) {
            int slotsHere = world.between(1, 3);
            slotsByNode.put("n" + slotsByNode.size(), slotsHere);
            slots += slotsHere;
        }
        return new PoolSpec(world.between(1, slots), slotsByNode, RANK_TIMEOUT_NANOS, CANCEL_GRACE_NANOS);
    }

    List<SimulatedRank> ranks() {
        return List.copyOf(ranks.values());
    }

    SimulatedRank rank(RankId id) {
        check(ranks.containsKey(id), "the host used a rank that it does not hold", id);
        return ranks.get(id);
    }

    void doomSpawns(int count) {
        doomedSpawns += count;
    }

    /** Its ranks are never heard of again, but new ones can be spawned there after a while. */
    void cutOff(String node, long nanos) {
        if (!node.equals(HOST_NODE)) {
            cutUntilNanos.put(node, world.nowNanos() + nanos);
            ranks.values().stream()
                    .filter(rank -> rank.node.equals(node) && rank.isUp())
                    .forEach(SimulatedRank::cutOff);
        }
    }

    @Override
    public void spawn(RankId id, String node) {
        fuse.pass(SimulationBranch.CRASHED_AMID_ACTIONS);
        boolean exact = sharesMemoryWithHost && node.equals(HOST_NODE);
        SimulatedRank rank = new SimulatedRank(world, id, node, exact, host::receive);
        world.trace("spawn", rank);
        ranks.put(id, rank);
        poolChecker.onSpawn(rank);
        world.after(world.nanosBetween(MILLISECOND, 300 * MILLISECOND), () -> finishSpawn(rank));
    }

    @Override
    public void sendErrand(RankId id, Errand errand, long subject, List<Payload> parts) {
        throw new AssertionError("no simulated task has residents");
    }

    @Override
    public void spawnGang(List<Effect.Spawn> members) {
        throw new AssertionError("no simulated task is a gang");
    }

    @Override
    public void send(Delivery delivery) {
        Effect.Dispatch dispatch = delivery.dispatch();
        Call call = delivery.call();
        Arguments arguments = delivery.arguments();
        fuse.pass(SimulationBranch.CRASHED_AMID_ACTIONS);
        SimulatedTask task = taskChecker.callOf(call.id).task;
        SimulatedTask.Progress from = call.save != null
                ? SimulatedTask.Progress.unpack(call.save)
                : task.start(arguments.inputs().stream()
                        .map(input -> SimulatedTask.Progress.unpack(input.result()))
                        .toList());
        SimulatedAttempt attempt = new SimulatedAttempt(dispatch, task, from);
        taskChecker.onSend(attempt);
        attempts.put(attempt.id(), attempt);
        rank(dispatch.rank()).send(attempt);
    }

    @Override
    public void signal(RankId id, Signal signal, long first, long second) {
        if (signal == Signal.SAVED) {
            fuse.pass(SimulationBranch.CRASHED_AMID_ACTIONS);
            taskChecker.onSaveAcknowledged(attempts.get(first));
        } else if (signal == Signal.STOP) {
            attempts.get(first).dueBy(world.nowNanos() + CANCEL_GRACE_NANOS);
        }
        rank(id).signal(signal, first, second);
    }

    @Override
    public void kill(RankId id) {
        fuse.pass(SimulationBranch.CRASHED_AMID_ACTIONS);
        SimulatedRank rank = rank(id);
        world.trace("fence", rank);
        poolChecker.onFence(rank);
        rank.fenced = true;
        world.after(world.nanosBetween(5 * MILLISECOND, SECOND), () -> rank.die(SimulatedRank.KILLED));
    }

    @Override
    public void release(RankId id) {
        poolChecker.onRelease(rank(id));
        ranks.remove(id);
    }

    @Override
    public Optional<Path> log(RankId id) {
        return Optional.empty();
    }

    private void finishSpawn(SimulatedRank rank) {
        if (doomedSpawns > 0 || world.nowNanos() < cutUntilNanos.getOrDefault(rank.node, 0L)) {
            doomedSpawns = Math.max(0, doomedSpawns - 1);
            world.mark(SimulationBranch.SPAWN_FAILED);
            rank.die("it could not be started");
        } else if (!rank.dead) {
            rank.join();
        }
    }
}
