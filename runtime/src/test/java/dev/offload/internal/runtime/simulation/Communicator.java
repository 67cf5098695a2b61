package dev.offload.internal.runtime.simulation;

import static dev.offload.internal.runtime.simulation.Scheduler.NEVER;

import java.util.ArrayList;
import java.util.List;

/** Stands in for a gang's MPI. A collective that a dead member has not entered throws, or hangs. */
final class Communicator {
    final List<Rank> members = new ArrayList<>();

    private final World world;
    private final boolean noticesDeaths;
    private int entered;
    private int iterationOfSum;
    private long sum;
    private long lastTotal;
    private long sumsDone;

    Communicator(World world) {
        this.world = world;
        noticesDeaths = world.chance(0.7);
    }

    /** Like MPI, it ignores interrupts. */
    long sum(Rank member, int iteration, long value) {
        world.check(entered == 0 || iteration == iterationOfSum, "members are out of step", member);
        long before = sumsDone;
        iterationOfSum = iteration;
        sum += value;
        if (++entered == members.size()) {
            lastTotal = sum;
            sumsDone++;
            entered = 0;
            sum = 0;
        }
        member.await(
                () -> sumsDone > before || (noticesDeaths && members.stream().anyMatch(Rank::isDead)), NEVER);
        if (sumsDone == before) {
            world.mark(Branch.MEMBER_THREW_FOR_DEAD_PEER);
            throw new IllegalStateException("a peer has died");
        }
        return lastTotal;
    }

    void onDeath(Rank member) {
        world.markIf(!member.joined, Branch.MEMBER_FAILED_TO_START);
        world.markIf(
                member.crashed && member.stack.stream().anyMatch(attempt -> attempt.atIterationStart),
                Branch.MEMBER_DIED_AMID_CHECKPOINT);
    }
}
