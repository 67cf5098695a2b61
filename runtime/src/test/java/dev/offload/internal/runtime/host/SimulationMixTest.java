package dev.offload.internal.runtime.host;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs of the real coordinator and dispatcher that mix gangs, nested calls, residents and orders to the pool, while
 * ranks and nodes fail. The host lives on here: {@link SimulationTest} restarts it.
 */
class SimulationMixTest {
    private static final int SEEDS = Boolean.getBoolean("soak") ? 30_000 : 600;

    private final SimulationSeeds seeds = new SimulationSeeds(SimulationMixTest.class, this::simulate);

    @TempDir
    Path scratch;

    @Test
    void thePromisesHoldWhateverGoesWrong() {
        seeds.sweep(SEEDS, SimulationMixBranch.values());
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        seeds.checkThatRunsRepeat();
    }

    private void simulate(SimulatedWorld world) {
        new SimulatedMixRun(world, scratch).run();
    }
}
