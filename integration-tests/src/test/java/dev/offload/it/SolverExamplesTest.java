package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.examples.solvers.Shots;
import dev.offload.examples.solvers.SolverDemo;
import dev.offload.testkit.Harness;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;
import org.junit.jupiter.api.Tag;

/** The gang examples, as a user runs them. */
class SolverExamplesTest {
    private static final String AFTER_GROWING = "kill-rank at during-task attempt 2";
    private static final String AFTER_SHRINKING = "kill-rank at gang-checkpoint attempt 4";

    private static void solvesThroughFourSizes(Harness harness, String method) {
        Run run = harness.program(SolverDemo.class, method)
                .fault(AFTER_GROWING)
                .fault(AFTER_SHRINKING)
                .run()
                .assertSucceeded();
        assertThat(run.output().lines().filter(line -> line.startsWith("iteration")))
                .containsExactly(
                        "iteration 0: a gang of 2",
                        "iteration 30: a gang of 4",
                        "iteration 45: a gang of 4",
                        "iteration 60: a gang of 3",
                        "iteration 60: a gang of 3",
                        "iteration 90: a gang of 1");
        assertThat(run.output()).contains("matches the sequential solve");
        assertThat(run.history().hostStarts()).isOne();
    }

    @OffloadTest(modes = Mode.MPI, ranks = 4)
    @Tag("soak")
    void jacobi(Harness harness) {
        solvesThroughFourSizes(harness, "jacobi");
    }

    @OffloadTest(modes = Mode.MPI, ranks = 4, nodes = 3)
    @Tag("soak")
    void conjugateGradientAcrossNodes(Harness harness) {
        solvesThroughFourSizes(harness, "cg");
    }

    @Tag("soak")
    @OffloadTest(modes = Mode.MPI, ranks = 4, nodes = 3)
    void jacobiAcrossNodes(Harness harness) {
        solvesThroughFourSizes(harness, "jacobi");
    }

    @OffloadTest(modes = Mode.MPI, faults = "kill-rank at during-task of ConjugateGradient.solve call 3")
    void shotsAreTasksAndEachHasAGang(Harness harness) {
        Run run = harness.program(Shots.class).run().assertSucceeded();
        assertThat(run.output().lines().filter(line -> line.startsWith("matches")))
                .hasSize(6);
    }
}
