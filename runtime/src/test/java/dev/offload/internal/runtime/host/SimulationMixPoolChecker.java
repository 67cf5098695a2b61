package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.PoolSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Holds the promises about ranks, seats and slots. */
final class SimulationMixPoolChecker {
    private static final int MAX_FAILED_STARTS = 5;

    private final SimulatedMixCluster cluster;
    private final SimulatedWorld world;
    private final PoolSpec spec;
    private final Map<String, Integer> usableSlots;
    private int wanted;
    private int leastSize;
    /** Of all ranks together, so the host may have given one up only if there are enough. */
    private int failedStarts;
    /** Ranks that leave take no slot, so from then on more may work than the pool has. */
    private boolean ordered;

    SimulationMixPoolChecker(SimulatedMixCluster cluster, PoolSpec spec) {
        this.cluster = cluster;
        this.spec = spec;
        world = cluster.world;
        usableSlots = new HashMap<>(spec.slotsByNode());
        wanted = spec.ranks();
        leastSize = wanted;
    }

    int size() {
        return Math.min(
                wanted,
                usableSlots.values().stream().mapToInt(Integer::intValue).sum());
    }

    boolean startsKeptFailing() {
        return failedStarts
                        + cluster.ranks().stream()
                                .filter(SimulationMixPoolChecker::mayHaveFailedToStart)
                                .count()
                >= MAX_FAILED_STARTS;
    }

    boolean mayHaveHadFewerThan(int ranks) {
        return leastSize < ranks || startsKeptFailing();
    }

    void onOrder() {
        ordered = true;
    }

    void onResized(int ranks) {
        wanted = ranks;
        leastSize = Math.min(leastSize, size());
    }

    void onOutOfUse(String node) {
        usableSlots.remove(node);
        check(!usableSlots.isEmpty(), "the last node was taken out of use", node);
        leastSize = Math.min(leastSize, size());
    }

    void onSpawn(SimulatedMixRank rank) {
        if (rank.gang != null) {
            rank.seat = poolRanks()
                    .filter(seat -> seat.id.number() == rank.id.number() && seat.node.equals(rank.node) && seat.joined)
                    .reduce((older, newer) -> newer)
                    .orElseThrow(() -> new AssertionError("a member has no seat: " + rank));
        }
        check(ordered || poolRanks().count() <= wanted + spec.spares(), "the pool is too large", cluster.ranks());
    }

    void onBegun(SimulatedMixRank rank) {
        world.markIf(!ordered && rank.id.number() >= wanted, SimulationMixBranch.SPARE_WORKED);
        List<SimulatedMixRank> working = cluster.ranks().stream()
                .filter(each -> each.isUp()
                        && !each.stack.isEmpty()
                        && !each.stack.peek().script.isParent())
                .toList();
        check(ordered || working.size() <= wanted, "more tasks run than the pool has ranks", working);
        long slots = working.stream()
                .map(each -> each.gang == null ? each : each.seat)
                .distinct()
                .count();
        check(slots == working.size(), "a slot is given twice", working);
        for (SimulatedMixRank member : working) {
            SimulatedActivity onSeat = member.gang == null ? null : member.seat.stack.peek();
            world.markIf(onSeat != null && !onSeat.isListening(), SimulationMixBranch.PARENT_WENT_ON_BESIDE_GANG);
        }
    }

    void onFence(SimulatedMixRank rank) {
        world.markIf(rank.gang != null && rank.isUp() && rank.wasSilent(), SimulationMixBranch.MEMBER_FROZE);
        check(
                !rank.isUp()
                        || rank.wasSilent()
                        || rank.mayBeUnfit()
                        || !usableSlots.containsKey(rank.node)
                        || (rank.gang != null && rank.gang.cannotGoOn())
                        || rank.begun.stream().anyMatch(SimulatedActivity::isOverdue),
                "a sound rank was fenced",
                rank);
    }

    void onRelease(SimulatedMixRank rank) {
        check(!rank.isUp(), "a living rank was released", rank);
        failedStarts += mayHaveFailedToStart(rank) ? 1 : 0;
        world.markIf(
                cluster.ranks().stream().anyMatch(member -> rank.equals(member.seat) && !member.stack.isEmpty()),
                SimulationMixBranch.SEAT_DIED_UNDER_GANG);
    }

    void onNoRankLeft(String message) {
        check(startsKeptFailing(), "the run gave up too soon", message);
        check(
                ordered || poolRanks().noneMatch(rank -> !rank.fenced && usableSlots.containsKey(rank.node)),
                "the run gave up, though it has a rank",
                message);
        world.mark(SimulationMixBranch.NO_RANK_LEFT);
    }

    /** Whether all is idle, and the run has the ranks that it should have, and no others. */
    boolean isAtRest() {
        List<SimulatedMixRank> ranks = cluster.ranks();
        if (!ranks.stream()
                .allMatch(rank -> rank.isUndisturbed() && !rank.fenced && !rank.toldToQuit && rank.stack.isEmpty())) {
            return false;
        }
        long inPool = poolRanks().count();
        int due = size() + spec.spares();
        return (inPool == due || (inPool < due && startsKeptFailing()))
                && ranks.size() - inPool <= size()
                && ranks.stream().allMatch(rank -> hasSlot(rank) && rank.copies.isEmpty());
    }

    private static boolean mayHaveFailedToStart(SimulatedMixRank rank) {
        return rank.wasSilent() || (rank.crashed && (rank.gang == null ? rank.begun : rank.stack).isEmpty());
    }

    private boolean hasSlot(SimulatedMixRank rank) {
        long here = poolRanks().filter(other -> other.node.equals(rank.node)).count();
        return usableSlots.containsKey(rank.node) && here <= usableSlots.get(rank.node) + spec.spares();
    }

    private Stream<SimulatedMixRank> poolRanks() {
        return cluster.ranks().stream().filter(rank -> rank.gang == null);
    }
}
