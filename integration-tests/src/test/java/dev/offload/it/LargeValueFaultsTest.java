package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskOptions;
import dev.offload.testkit.Harness;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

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

    /** Its store stands still for long enough to be given up, and then goes on. */
    static final class PausesItsStore {
        private PausesItsStore() {}

        public static void main(String[] args) throws Exception {
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                LargeValueFaultsTestTasks tasks = LargeValueFaultsTestTasks.on(runtime);
                tasks.first(tasks.draw()).join();
                System.out.println("stored");
                await().forever().until(() -> Files.exists(Path.of(args[0])));
                Task<long[]> drawn = tasks.draw();
                assertThat(tasks.first(drawn).join()).isEqualTo(drawn.join()[0]);
            }
        }
    }

    @OffloadTest(modes = Mode.MPI, ranks = 1, settings = "rank-timeout=5s", expectedNotices = "lost the store")
    @Tag("soak")
    void aStoreThatComesBackAfterItWasGivenUpIsReplaced(Harness harness, @TempDir Path folder) throws Exception {
        Run run = harness.program(PausesItsStore.class, folder.resolve("go").toString())
                .start();
        await().atMost(Duration.ofSeconds(30)).until(() -> run.output().contains("stored"));
        long store = ProcessHandle.allProcesses()
                .filter(process -> process.info().command().orElse("").endsWith("java"))
                .filter(process -> process.info().commandLine().orElse("").contains("StoreMain"))
                .filter(process -> process.info()
                        .commandLine()
                        .orElse("")
                        .contains(harness.runFolder().toString()))
                .findAny()
                .orElseThrow()
                .pid();
        signal("-STOP", store);
        await().atMost(Duration.ofSeconds(30)).until(() -> run.errorOutput().contains("lost the store"));
        signal("-CONT", store);
        Files.createFile(folder.resolve("go"));

        run.assertSucceeded();
    }

    private static void signal(String signal, long pid) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill " + signal + " " + pid)
                        .start()
                        .waitFor())
                .isZero();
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
