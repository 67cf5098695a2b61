package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.loop.channels.Delivery;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.SignalsToRank;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The nodes, ranks and gangs of a mixed run, as its dispatcher reaches them. */
final class SimulatedMixCluster extends SimulatedNodes<SimulatedMixRank> {
    final Codec codec;
    final int mostCopies;
    final SimulatedAmbush ambush;
    final SimulationMixPoolChecker poolChecker;
    final SimulationMixTaskChecker taskChecker;

    private final Map<String, Integer> devicesByNode = new HashMap<>();
    private final Map<Long, SimulatedActivity> attempts = new HashMap<>();
    final SimulatedHost host;
    private final SimulatedScripts scripts;
    private final boolean sharesMemoryWithHost;

    SimulatedMixCluster(
            SimulatedWorld world, PoolSpec pool, SimulatedHost host, SimulatedScripts scripts, Codec codec) {
        super(world);
        this.host = host;
        this.scripts = scripts;
        this.codec = codec;
        sharesMemoryWithHost = world.chance(0.8);
        mostCopies = world.oneOf(List.of(1, 2, 100));
        pool.slotsByNode()
                .keySet()
                .forEach(node -> devicesByNode.put(node, world.chance(0.6) ? 3 : world.between(0, 2)));
        ambush = new SimulatedAmbush(world);
        poolChecker = new SimulationMixPoolChecker(this, pool);
        taskChecker = new SimulationMixTaskChecker(this);
    }

    int devicesOf(String node) {
        return devicesByNode.get(node);
    }

    boolean someNodeLacks(int devices) {
        return devices != 0 && devicesByNode.values().stream().anyMatch(here -> (here & devices) == 0);
    }

    @Override
    public void spawn(RankId id, String node) {
        SimulatedMixRank rank =
                new SimulatedMixRank(this, id, node, sharesMemoryWithHost && node.equals(HOST_NODE), host::receive);
        start(rank);
        poolChecker.onSpawn(rank);
    }

    @Override
    public void spawnGang(List<PoolEffect.Spawn> spawns) {
        SimulatedGang gang = new SimulatedGang(world, taskChecker::onCheckpoint);
        for (PoolEffect.Spawn spawn : spawns) {
            SimulatedMixRank member = new SimulatedMixRank(this, spawn.rank(), spawn.node(), false, host::receive);
            member.gang = gang;
            gang.members.add(member);
            if (world.chance(0.05)) {
                member.ringIn.holdUp(400 * MILLISECOND);
            }
            start(member);
            poolChecker.onSpawn(member);
        }
    }

    @Override
    public void send(Delivery delivery) {
        SimulatedMixRank rank = rank(delivery.dispatch().rank());
        SimulatedScript script = scripts.of(delivery.call());
        check(script.isGang() == (rank.gang != null), "a task went to the wrong kind of rank", script, rank);
        SimulatedActivity attempt = script.isGang()
                ? new SimulatedMember(rank, delivery, script)
                : new SimulatedSingle(rank, delivery, script);
        if (attempt instanceof SimulatedMember member) {
            rank.gang.add(member);
        }
        attempts.put(attempt.id(), attempt);
        taskChecker.onSend(attempt);
        rank.send(attempt);
    }

    @Override
    public void send(RankId id, RankRequest request) {
        world.trace(id, "is sent " + request.getClass().getSimpleName());
        rank(id).send(request);
        ambush.onMessage(request.getClass(), rank(id));
    }

    @Override
    public SignalsToRank signalsTo(RankId id) {
        return Signal.sentTo((signal, first, second) -> signal(id, signal, first, second));
    }

    private void signal(RankId id, Signal signal, long first, long second) {
        SimulatedMixRank rank = rank(id);
        if (signal != Signal.PING) {
            world.trace(id, "is told " + signal + " " + first + " " + second);
        }
        if (signal == Signal.STOP) {
            attempts.get(first).startGrace();
        } else if (signal == Signal.SAVED) {
            taskChecker.onSaveAcknowledged(attempts.get(first));
        } else if (signal == Signal.ROLL_CALL) {
            world.markIf(rank.crashed, SimulationMixBranch.PEERS_THROW_CAME_FIRST);
        }
        rank.toldToQuit |= signal == Signal.QUIT;
        rank.signal(signal, first, second);
        ambush.onMessage(signal, rank);
    }

    @Override
    public void kill(RankId id) {
        poolChecker.onFence(rank(id));
        super.kill(id);
    }

    @Override
    public void release(RankId id) {
        poolChecker.onRelease(rank(id));
        super.release(id);
    }
}
