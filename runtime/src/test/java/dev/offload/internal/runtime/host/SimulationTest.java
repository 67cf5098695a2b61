package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.recovery.PoolSpec;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Whole runs of the real coordinator, dispatcher, journal and resumer, with random programs and faults, on one thread
 * and in virtual time. {@code -Dseed=N} repeats one run, and prints all that happens in it.
 */
class SimulationTest {
    private static final int SEEDS = Boolean.getBoolean("soak") ? 100_000 : 2_000;
    /** Roughly how often the host passes its fuse for each call. */
    private static final int FUSE_POINTS_A_CALL = 10;

    @TempDir
    Path scratch;

    @Test
    void thePromisesHoldWhateverGoesWrong() {
        Long chosenSeed = Long.getLong("seed");
        if (chosenSeed != null) {
            simulate(chosenSeed, true);
            return;
        }
        Map<SimulationBranch, Integer> seedsByBranch = new EnumMap<>(SimulationBranch.class);
        for (long seed = 1; seed <= SEEDS; seed++) {
            simulate(seed, false).branches().forEach(branch -> seedsByBranch.merge(branch, 1, Integer::sum));
        }
        System.out.println("Of " + SEEDS + " seeds, so many reached each branch: " + seedsByBranch);
        assertThat(seedsByBranch).containsKeys(SimulationBranch.values());
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        for (long seed = 1; seed <= 20; seed++) {
            assertThat(simulate(seed, false).nowNanos())
                    .as("the end of seed %d", seed)
                    .isEqualTo(simulate(seed, false).nowNanos());
        }
    }

    private SimulatedWorld simulate(long seed, boolean traced) {
        SimulatedWorld world = new SimulatedWorld(seed, traced);
        try {
            supervise(world);
            return world;
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "seed " + seed + " fails: " + e + "\nTo see it again, step by step: ./mvnw verify -pl runtime -am"
                            + " -Dtest=SimulationTest -Dsurefire.failIfNoSpecifiedTests=false -Dseed=" + seed,
                    e);
        }
    }

    /** Starts the host again until the program is done. */
    private void supervise(SimulatedWorld world) {
        PoolSpec pool = SimulatedCluster.randomPool(world);
        SimulatedProgram program = new SimulatedProgram(world);
        SimulatedFaults faults = new SimulatedFaults(world);
        SimulatedDisk disk = new SimulatedDisk(world);
        int mostFusePoints = FUSE_POINTS_A_CALL * program.lines().size();
        for (int crashesLeft = world.oneOf(List.of(0, 0, 1, 2, 4)); ; crashesLeft--) {
            world.trace("start", pool);
            SimulatedFuse fuse = new SimulatedFuse(world, crashesLeft > 0 ? world.between(1, mostFusePoints) : NEVER);
            if (new SimulatedStart(world, pool, disk, fuse).run(program, faults, scratch)) {
                return;
            }
            if (world.chance(0.3)) {
                disk.loseTail();
            }
            program.maybeChange();
        }
    }
}
