package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.PoolSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Holds the promises about ranks: none is killed or given up without reason, and the lost are replaced. */
final class SimulationPoolChecker {
    private static final int MAX_FAILED_STARTS = 5;

    private final List<SimulatedRank> ranks = new ArrayList<>();
    /** By rank number: how many of its latest lives in a row could not get to work. */
    private final Map<Integer, Integer> failedStarts = new HashMap<>();

    private final Map<String, Integer> usableSlots;
    private final SimulatedWorld world;
    private final int wanted;

    SimulationPoolChecker(SimulatedWorld world, PoolSpec pool) {
        this.world = world;
        wanted = pool.ranks();
        usableSlots = new HashMap<>(pool.slotsByNode());
    }

    void onSetAside(String node) {
        usableSlots.remove(node);
        check(!usableSlots.isEmpty(), "the last node was set aside", node);
        world.mark(SimulationBranch.NODE_SET_ASIDE);
    }

    void onSpawn(SimulatedRank rank) {
        ranks.add(rank);
        long neighbours =
                ranks.stream().filter(other -> other.node.equals(rank.node)).count();
        check(neighbours <= usableSlots.getOrDefault(rank.node, 0), "a rank was spawned without a slot", rank);
        check(ranks.size() <= wanted, "the pool is too large", ranks);
    }

    void onFence(SimulatedRank rank) {
        check(
                rank.longestSilenceNanos() > SimulatedFaults.SHORT_NANOS
                        || !usableSlots.containsKey(rank.node)
                        || rank.mayBeUnfit()
                        || rank.begun.stream().anyMatch(attempt -> attempt.isOverdue(world.nowNanos())),
                "a sound rank was fenced",
                rank);
    }

    void onRelease(SimulatedRank rank) {
        check(!rank.isUp(), "a living rank was released", rank);
        world.markIf(rank.cutOff, SimulationBranch.KILL_UNCONFIRMED);
        ranks.remove(rank);
        boolean worked = !rank.begun.isEmpty() && !rank.cutOff;
        failedStarts.compute(rank.id.number(), (number, before) -> worked ? 0 : before == null ? 1 : before + 1);
    }

    void onNoRankLeft(String message) {
        check(ranks.isEmpty() && leastSize() <= 0, "the run gave up on ranks that can work", message);
        world.mark(SimulationBranch.NO_RANK_LEFT);
    }

    boolean isWholeAndIdle() {
        return ranks.size() >= leastSize()
                && ranks.stream().allMatch(rank -> rank.isUndisturbed() && !rank.fenced && rank.running == null);
    }

    private long leastSize() {
        int slots = usableSlots.values().stream().mapToInt(Integer::intValue).sum();
        long hopeless = failedStarts.values().stream()
                .filter(count -> count >= MAX_FAILED_STARTS)
                .count();
        return Math.min(wanted, slots) - hopeless;
    }
}
