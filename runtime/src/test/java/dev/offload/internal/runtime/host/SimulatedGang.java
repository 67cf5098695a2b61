package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.runtime.submission.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;

/** The members of one spawn, and their communicator. A collective that a dead member has not entered throws, or hangs. */
final class SimulatedGang {
    final List<SimulatedMixRank> members = new ArrayList<>();
    /** The attempts of its latest task. */
    final List<SimulatedMember> attempts = new ArrayList<>();

    private final Map<SimulatedMember, LongConsumer> inCollective = new LinkedHashMap<>();
    private final SimulatedWorld world;
    private final BiConsumer<Long, Integer> onCheckpoint;
    private final boolean noticesDeaths;
    private int iterationOfCollective;
    private long sum;
    private int saving;
    private int iterationOfSave;

    /** {@code onCheckpoint} gets the task and the iteration, when all members have sent their parts. */
    SimulatedGang(SimulatedWorld world, BiConsumer<Long, Integer> onCheckpoint) {
        this.world = world;
        this.onCheckpoint = onCheckpoint;
        noticesDeaths = world.chance(0.7);
    }

    void add(SimulatedMember attempt) {
        if (attempts.size() == members.size()) {
            world.mark(SimulationMixBranch.GANG_KEPT);
            check(members.stream().allMatch(member -> member.stack.isEmpty()), "a busy gang got a task", attempt);
            attempts.clear();
        }
        attempts.add(attempt);
    }

    void sum(SimulatedMember member, int iteration, long value, LongConsumer then) {
        check(inCollective.isEmpty() || iteration == iterationOfCollective, "members are out of step", member);
        iterationOfCollective = iteration;
        sum += value;
        inCollective.put(member, then);
        if (inCollective.size() == members.size()) {
            long total = sum;
            inCollective.forEach(
                    (each, next) -> each.spend(world.nanosBetween(MICROSECOND, MILLISECOND), () -> next.accept(total)));
            inCollective.clear();
            sum = 0;
        } else {
            failCollectiveIfBroken();
        }
    }

    void onSaving(SimulatedMember member, int iteration) {
        check(saving == 0 || iteration == iterationOfSave, "members stopped at different iterations", member);
        iterationOfSave = iteration;
        if (++saving == members.size()) {
            saving = 0;
            onCheckpoint.accept(member.call.id, iteration);
        }
    }

    void onDeath(SimulatedMixRank member) {
        world.markIf(!member.joined, SimulationMixBranch.MEMBER_FAILED_TO_START);
        world.markIf(member.crashed && saving > 0, SimulationMixBranch.MEMBER_DIED_AMID_CHECKPOINT);
        failCollectiveIfBroken();
    }

    /** Whether the host has a reason to halt all its members. */
    boolean cannotGoOn() {
        return members.stream().anyMatch(member -> !member.isUp() || member.fenced)
                || attempts.stream()
                        .anyMatch(each -> each.threwItsOwn
                                || each.declined
                                || each.yielded
                                || each.rank.cluster.host.decidedOutcomeOf(each.call) instanceof Outcome.Cancelled);
    }

    private void failCollectiveIfBroken() {
        if (noticesDeaths && members.stream().anyMatch(member -> member.dead)) {
            inCollective
                    .keySet()
                    .forEach(each -> each.spend(
                            world.nanosBetween(MICROSECOND, 10 * MILLISECOND),
                            () -> each.fail(SimulatedMember.PEER_DIED)));
            inCollective.clear();
            sum = 0;
        }
    }
}
