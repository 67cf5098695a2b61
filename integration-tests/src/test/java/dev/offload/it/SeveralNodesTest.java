package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.testkit.Harness;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Runs across network namespaces. Without the first of Open MPI's patches, none of them passes. */
class SeveralNodesTest {
    @OffloadTest(modes = Mode.MPI, nodes = 3, ranks = 3)
    void ranksAreSpreadAndReplacedOnOtherNodes(OffloadRuntime runtime, History history, @TempDir Path folder)
            throws IOException {
        WorkTasks tasks = WorkTasks.on(runtime);
        List<Task<Work.Place>> all =
                IntStream.range(0, 3).mapToObj(i -> tasks.waitForGo(folder, i)).toList();
        Waits.until(() -> Work.waitingIn(folder).size() == 3);
        Work.waitingIn(folder).forEach(ProcessHandle::destroyForcibly);
        history.awaitRanksReplaced(3);
        Waits.until(() -> Work.waitingIn(folder).size() == 3);
        Work.go(folder);
        assertThat(all).map(task -> task.join().node()).containsExactlyInAnyOrder("n1", "n2", "n3");
        assertThat(history.hostStarts()).isOne();
    }

    @OffloadTest(modes = Mode.MPI, nodes = 2, ranks = 1, settings = "hosts=n2", timeout = "20m")
    void transfersToAnotherNodeSurviveKills(OffloadRuntime runtime, History history) throws Exception {
        WorkTasks tasks = WorkTasks.on(runtime);
        long[] values = Work.values(1, 2_000_000);
        for (int kill = 1; kill <= (Boolean.getBoolean("soak") ? 300 : 5); kill++) {
            ProcessHandle rank = ProcessHandle.of(tasks.where().join().pid()).orElseThrow();
            List<Task<long[]>> stream = IntStream.range(0, 3)
                    .mapToObj(salt -> tasks.scramble(salt, values))
                    .toList();
            rank.destroyForcibly();
            assertThat(Arrays.equals(stream.get(2).join(), Work.scramble(2, values)))
                    .isTrue();
            history.awaitRanksReplaced(kill);
        }
        assertThat(history.hostStarts()).isOne();
    }

    @OffloadTest(nodes = 2, settings = "rank-timeout=2s", faults = "cut-link on n2 at result-transfer")
    @Tag("soak")
    void aNodeThatIsCutOffIsFencedAndSetAside(Harness harness) throws IOException {
        Run run = harness.program(Waiters.class, harness.folder().toString()).start();
        Waiters.awaitBoth(harness.folder());
        assertThat(Waiters.finish(harness, run).awaitRanksLost(1).hostStarts()).isOne();
        assertThat(run.errorOutput()).contains("node n2 is set aside: it does not answer");
    }

    @OffloadTest(modes = Mode.MPI, nodes = 2, settings = "start-timeout=5s", faults = "cut-link on n2 at rank-start")
    @Tag("soak")
    void soIsANodeThatIsCutOffWhileItsRankStarts(Harness harness) throws IOException {
        Run run = Waiters.start(harness);
        Waiters.awaitBoth(harness.folder());
        assertThat(Waiters.finish(harness, run).hostStarts()).isOne();
        assertThat(run.errorOutput()).contains("node n2 is set aside: it does not answer");
    }

    @OffloadTest(modes = Mode.MPI, nodes = 2, settings = "hosts=n1,n2,gone", expectedNotices = "node gone is lost")
    void aNodeThatCannotBeReachedAtTheStartIsLeftOut(Harness harness) {
        Scrambles.assertRight(harness.program(Scrambles.class, "4", "4").run());
    }

    @OffloadTest(
            modes = Mode.MPI,
            nodes = 2,
            settings = {"rank-timeout=2s", "hosts=n2,n1:2"},
            faults = "cut-link on n2 at during-task of where")
    @Tag("soak")
    void aRankThatIsCutOffEndsItself(OffloadRuntime runtime, History history) {
        WorkTasks tasks = WorkTasks.on(runtime);
        Waits.until(() -> ProcessHandle.allProcesses().anyMatch(SeveralNodesTest::isFirstRankOfThisRun));
        Waits.until(() -> IntStream.range(0, 4).mapToObj(i -> tasks.where()).toList().stream()
                .anyMatch(task -> task.join().attempt() > 1));
        history.awaitRanksReplaced(1);
        Waits.until(() -> ProcessHandle.allProcesses().noneMatch(SeveralNodesTest::isFirstRankOfThisRun));
    }

    private static boolean isFirstRankOfThisRun(ProcessHandle process) {
        String command = process.info().commandLine().orElse("");
        return command.contains("keeper.sh") && command.contains(System.getenv("OFFLOAD_DIR") + "/logs/rank-0.1.log");
    }

    @Offload
    static String needsALibrary(TaskContext context, int unused) {
        if (context.node().equals("n2")) {
            throw new UnsatisfiedLinkError("no solver in java.library.path");
        }
        return context.node();
    }

    @Offload
    static int rankWithTheLibrary(TaskContext context, int number) {
        needsALibrary(context, number);
        return context.rank();
    }

    @Offload
    static String slowOrBroken(TaskContext context, Path folder, int number) throws IOException {
        String node = needsALibrary(context, number);
        Work.waitForGo(context, folder, number);
        return node;
    }

    @OffloadTest(nodes = 2)
    void aNodeThatFailsEveryTaskAtOnceDoesNotEatTheQueue(OffloadRuntime runtime, @TempDir Path folder)
            throws IOException {
        List<Task<String>> all = IntStream.range(0, 200)
                .mapToObj(i -> SeveralNodesTestTasks.on(runtime).slowOrBroken(folder, i))
                .toList();
        Waits.until(() -> all.stream().filter(Task::isDone).count() >= 3);
        Waits.throughout(
                Duration.ofSeconds(1), () -> all.stream().filter(Task::isDone).count() < 20);
        Work.go(folder);
        assertThat(all.stream()
                        .map(task -> task.toCompletableFuture()
                                .exceptionally(e -> "failed")
                                .join())
                        .filter("n1"::equals))
                .hasSizeGreaterThan(180);
    }

    @OffloadTest(nodes = 2, expectedNotices = "node n2 is set aside: tasks that fail there succeed elsewhere")
    void aRetryGoesToAnotherNodeAndTheBadOneIsSetAside(OffloadRuntime runtime) {
        SeveralNodesTestTasks tasks =
                SeveralNodesTestTasks.on(runtime).with(TaskOptions.none().withRetries(1));
        // Rank 1 finishes a task only once it has left n2. New ranks are tried there first.
        Waits.until(() -> IntStream.range(0, 8).mapToObj(tasks::rankWithTheLibrary).toList().stream()
                .map(Task::join)
                .toList()
                .contains(1));
    }

    @OffloadTest(
            nodes = 2,
            faults = "kill-rank on n2 at task-start times 4",
            expectedNotices = "n2 is set aside: its ranks keep dying")
    void aNodeWhoseRanksKeepDyingIsSetAside(OffloadRuntime runtime, History history) {
        WorkTasks tasks = WorkTasks.on(runtime);
        Waits.until(() -> {
            assertThat(IntStream.range(0, 8).mapToObj(i -> tasks.where()).toList())
                    .map(task -> task.join().node())
                    .containsOnly("n1");
            return history.ranksReplaced() == 4;
        });
    }
}
