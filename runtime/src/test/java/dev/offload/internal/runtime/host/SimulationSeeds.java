package dev.offload.internal.runtime.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs a simulation once for each seed. {@code -Dseed=N} repeats one run, and prints all that happens in it. */
record SimulationSeeds(Class<?> test, Consumer<SimulatedWorld> simulation) {
    void sweep(int seeds, Enum<?>[] mustBeReached) {
        Long chosenSeed = Long.getLong("seed");
        if (chosenSeed != null) {
            simulate(chosenSeed, true);
            return;
        }
        Map<Enum<?>, Integer> seedsByBranch = new LinkedHashMap<>();
        Stream.of(mustBeReached).forEach(branch -> seedsByBranch.put(branch, 0));
        for (long seed = 1; seed <= seeds; seed++) {
            for (Enum<?> branch : simulate(seed, false).branches()) {
                seedsByBranch.computeIfPresent(branch, (same, count) -> count + 1);
            }
        }
        System.out.println("Of " + seeds + " seeds, so many reached each branch: " + seedsByBranch);
        assertThat(seedsByBranch).doesNotContainValue(0);
    }

    void checkThatRunsRepeat() {
        for (long seed = 1; seed <= 20; seed++) {
            assertThat(simulate(seed, false).nowNanos())
                    .as("the end of seed %d", seed)
                    .isEqualTo(simulate(seed, false).nowNanos());
        }
    }

    private SimulatedWorld simulate(long seed, boolean traced) {
        SimulatedWorld world = new SimulatedWorld(seed, traced);
        try {
            simulation.accept(world);
            return world;
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError(
                    "seed " + seed + " fails: " + e + "\nTo see it again, step by step: ./mvnw verify -pl runtime -am"
                            + " -Dtest=" + test.getSimpleName() + " -Dsurefire.failIfNoSpecifiedTests=false -Dseed="
                            + seed,
                    e);
        }
    }
}
