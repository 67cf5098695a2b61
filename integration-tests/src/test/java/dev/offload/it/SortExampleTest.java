package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.examples.sort.Sort;
import dev.offload.testkit.Harness;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;
import org.junit.jupiter.api.Tag;

/** The sort example, with eight times the data that its store holds. */
@Tag("soak")
class SortExampleTest {
    @OffloadTest(modes = Mode.MPI, timeout = "20m")
    void sortsEightGibInAStoreOfOneThroughKills(Harness harness) {
        Run run = harness.program(Sort.class, "8")
                .set("store-memory", "1g")
                .jvmFlag("-Xmx128m")
                .fault("kill-rank at during-task of Hits.read call 40")
                .fault("kill-rank at result-transfer of Hits.partition call 100")
                .fault("kill-host at after-journal of Hits.partition call 200")
                .fault("kill-rank at task-start of Hits.merge call 60")
                .fault("kill-host at before-journal of Hits.merge call 150")
                .run()
                .assertSucceeded();

        assertThat(run.output()).contains((8L << 30) / Long.BYTES + " hits are in order");
        assertThat(run.history().hostStarts()).isEqualTo(3);
        run.history().assertNoTaskRanAgain().assertResumeDidNotDiverge();
    }
}
