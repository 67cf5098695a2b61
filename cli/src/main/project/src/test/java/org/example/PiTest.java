package org.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.offload.OffloadRuntime;
import dev.offload.testkit.Harness;
import dev.offload.testkit.History;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;

class PiTest {
    @OffloadTest(faults = "kill-rank at during-task of Pi.hits call 2")
    void aLostRankChangesNothing(OffloadRuntime runtime, History history) {
        assertEquals(Math.PI, Pi.estimate(runtime, 8), 0.01);
        history.awaitAttempts("Pi.hits", 2, 2).awaitRanksReplaced(1);
    }

    @OffloadTest(faults = "kill-host at after-journal call 5")
    void mainResumes(Harness harness) {
        Run run = harness.program(Pi.class, "8").run().assertSucceeded();
        assertEquals(Math.PI, Double.parseDouble(run.output()), 0.01);
        run.history().assertNoTaskRanAgain().assertResumeDidNotDiverge();
    }
}
