package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.NEVER;

import dev.offload.internal.recovery.PoolSpec;
import java.nio.file.Path;
import java.util.List;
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

    private final SimulationSeeds seeds = new SimulationSeeds(SimulationTest.class, this::supervise);

    @TempDir
    Path scratch;

    @Test
    void thePromisesHoldWhateverGoesWrong() {
        seeds.sweep(SEEDS, SimulationBranch.values());
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        seeds.checkThatRunsRepeat();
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
