package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.loop.channels.Delivery;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.SignalsToRank;
import dev.offload.internal.runtime.submission.Call;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The nodes and ranks of one start of the host, as its dispatcher reaches them. */
final class SimulatedCluster extends SimulatedNodes<SimulatedRank> {
    static final long RANK_TIMEOUT_NANOS = 4 * SECOND;
    static final long CANCEL_GRACE_NANOS = SECOND;

    private final Map<Long, SimulatedAttempt> attempts = new HashMap<>();
    private final SimulatedHost host;
    private final SimulatedFuse fuse;
    private final SimulationTaskChecker taskChecker;
    private final SimulationPoolChecker poolChecker;
    private final boolean sharesMemoryWithHost;

    SimulatedCluster(
            SimulatedWorld world,
            SimulatedHost host,
            SimulatedFuse fuse,
            SimulationTaskChecker taskChecker,
            SimulationPoolChecker poolChecker) {
        super(world);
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

    @Override
    public void spawn(RankId id, String node) {
        fuse.pass(SimulationBranch.CRASHED_AMID_ACTIONS);
        boolean exact = sharesMemoryWithHost && node.equals(HOST_NODE);
        SimulatedRank rank = new SimulatedRank(world, id, node, exact, host::receive);
        poolChecker.onSpawn(rank);
        start(rank);
    }

    @Override
    public void send(RankId id, RankRequest request) {
        throw new AssertionError("no simulated task has residents");
    }

    @Override
    public void spawnGang(List<PoolEffect.Spawn> members) {
        throw new AssertionError("no simulated task is a gang");
    }

    @Override
    public void send(Delivery delivery) {
        AttemptEffect.Dispatch dispatch = delivery.dispatch();
        Call call = delivery.call();
        fuse.pass(SimulationBranch.CRASHED_AMID_ACTIONS);
        SimulatedTask task = taskChecker.callOf(call.id).task;
        SimulatedTask.Progress from = delivery.save() != null
                ? SimulatedTask.Progress.unpack(delivery.save())
                : task.start(delivery.inputs().stream()
                        .map(input -> SimulatedTask.Progress.unpack(input))
                        .toList());
        SimulatedAttempt attempt = new SimulatedAttempt(dispatch, task, from);
        taskChecker.onSend(attempt);
        attempts.put(attempt.id(), attempt);
        rank(dispatch.rank()).send(attempt);
    }

    @Override
    public SignalsToRank signalsTo(RankId id) {
        return Signal.sentTo((signal, first, second) -> signal(id, signal, first, second));
    }

    private void signal(RankId id, Signal signal, long first, long second) {
        if (signal == Signal.SAVED) {
            fuse.pass(SimulationBranch.CRASHED_AMID_ACTIONS);
            taskChecker.onSaveAcknowledged(attempts.get(first));
        } else if (signal == Signal.STOP && attempts.containsKey(first)) {
            attempts.get(first).dueBy(world.nowNanos() + CANCEL_GRACE_NANOS);
        }
        rank(id).signal(signal, first, second);
    }

    @Override
    public void kill(RankId id) {
        fuse.pass(SimulationBranch.CRASHED_AMID_ACTIONS);
        poolChecker.onFence(rank(id));
        super.kill(id);
    }

    @Override
    public void release(RankId id) {
        poolChecker.onRelease(rank(id));
        super.release(id);
    }
}
