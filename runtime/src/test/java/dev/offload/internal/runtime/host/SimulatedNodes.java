package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.loop.channels.RankPort;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Starts and kills processes, on nodes that can fail to start them, or be cut off. */
abstract class SimulatedNodes<R extends SimulatedProcess> implements RankPort {
    static final String HOST_NODE = "n0";

    final SimulatedWorld world;
    private final Map<RankId, R> ranks = new LinkedHashMap<>();
    private final Map<String, Long> cutUntilNanos = new HashMap<>();
    private int doomedSpawns;

    SimulatedNodes(SimulatedWorld world) {
        this.world = world;
    }

    List<R> ranks() {
        return List.copyOf(ranks.values());
    }

    R rank(RankId id) {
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
                    .forEach(SimulatedProcess::cutOff);
        }
    }

    /** All spawns succeed from now on. */
    void heal() {
        doomedSpawns = 0;
        cutUntilNanos.clear();
    }

    void start(R rank) {
        world.trace("spawn", rank);
        ranks.put(rank.id, rank);
        world.after(world.nanosBetween(MILLISECOND, 300 * MILLISECOND), () -> finishSpawn(rank));
    }

    @Override
    public void kill(RankId id) {
        R rank = rank(id);
        world.trace("fence", rank);
        rank.fenced = true;
        world.after(world.nanosBetween(5 * MILLISECOND, SECOND), () -> rank.die(SimulatedProcess.KILLED));
    }

    @Override
    public void release(RankId id) {
        ranks.remove(id);
    }

    @Override
    public Optional<String> logOf(RankId id) {
        return Optional.empty();
    }

    private void finishSpawn(R rank) {
        if (doomedSpawns > 0 || world.nowNanos() < cutUntilNanos.getOrDefault(rank.node, 0L)) {
            doomedSpawns = Math.max(0, doomedSpawns - 1);
            world.mark(SimulationBranch.SPAWN_FAILED);
            rank.die("it could not be started");
        } else if (!rank.dead) {
            rank.join();
        }
    }
}
