package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskOptions;
import dev.offload.testkit.Harness;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Large results of a task that is not deterministic, while ranks, hosts and nodes are lost. */
class LargeValueFaultsTest {
    private static final String LOSE_NODE = "lose-node at task-start of LargeValueFaultsTest.pause call 1 on n2";

    @Offload
    static long[] draw() {
        return ThreadLocalRandom.current().longs(20_000).toArray();
    }

    @Offload
    static long first(long[] values) {
        return values[0];
    }

    @Offload
    static int pause() {
        return 0;
    }

    /** Its arguments say whether it looks at the draw before the fault, and whether the draw is repeatable. */
    static final class Main {
        private Main() {}

        public static void main(String[] args) {
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                LargeValueFaultsTestTasks tasks = LargeValueFaultsTestTasks.on(runtime);
                Task<long[]> drawn = tasks.with(TaskOptions.none().withRepeatable(Boolean.parseBoolean(args[1])))
                        .draw();
                runtime.asCompleted(List.of(drawn)).iterator().next();
                Long seen = Boolean.parseBoolean(args[0]) ? tasks.first(drawn).join() : null;
                tasks.pause().join();
                long handed = drawn.join()[0];
                assertThat(handed)
                        .isEqualTo(seen != null ? seen : tasks.first(drawn).join());
            }
        }
    }

    @OffloadTest(
            ranks = 1,
            faults = {
                "kill-rank at result-transfer of LargeValueFaultsTest.draw attempt 1",
                "kill-rank at task-start of LargeValueFaultsTest.first attempt 1",
                "kill-host at before-journal of LargeValueFaultsTest.pause"
            },
            settings = "checkpoint-interval=1h")
    void aDeadRankOrHostLosesNoResult(Harness harness) {
        History history = harness.program(Main.class, "true", "true")
                .run()
                .assertSucceeded()
                .history();

        assertThat(history.hostStarts()).isEqualTo(2);
        assertThat(history.rebuilds()).isZero();
        history.assertNoTaskRanAgain();
    }

    @OffloadTest(modes = Mode.IN_PROCESS, nodes = 3, ranks = 1, settings = "hosts=n2:1,n3:1", faults = LOSE_NODE)
    void aLostResultThatNobodyHasUsedIsSimplyMadeAgain(Harness harness) {
        assertThat(harness.program(Main.class, "false", "true")
                        .run()
                        .assertSucceeded()
                        .history()
                        .rebuilds())
                .isOne();
    }

    @OffloadTest(
            modes = Mode.IN_PROCESS,
            nodes = 3,
            ranks = 1,
            settings = "hosts=n2:1,n3:1",
            faults = LOSE_NODE,
            expectedNotices = "repeatable = false")
    void oneOfWhichMainHasSeenSomethingFailsTheRunIfItComesOutDifferently(Harness harness) {
        Run run = harness.program(Main.class, "true", "true").run();

        assertThat(run.awaitStatus()).isOne();
        assertThat(run.errorOutput()).contains("task LargeValueFaultsTest.draw() ran again");
    }

    @OffloadTest(modes = Mode.IN_PROCESS, nodes = 3, ranks = 1, settings = "hosts=n2:1,n3:1", faults = LOSE_NODE)
    void oneThatIsNotRepeatableIsNeverLost(Harness harness) {
        assertThat(harness.program(Main.class, "true", "false")
                        .run()
                        .assertSucceeded()
                        .history()
                        .rebuilds())
                .isZero();
    }
}
