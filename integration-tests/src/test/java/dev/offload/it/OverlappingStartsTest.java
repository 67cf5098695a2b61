package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Gang;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.TaskContext;
import dev.offload.internal.launcher.os.Processes;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import java.io.File;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

/** Ranks start side by side, and none waits for another. Each JVM here stands still until the test lets it go. */
class OverlappingStartsTest {
    private static final String PAUSED = "rank-jvm-flag=-XX:+UnlockDiagnosticVMOptions -XX:+PauseAtStartup";
    private static final String PAUSE_FILE = "vm.paused.";

    @Offload
    @Gang(2)
    static int size(TaskContext context) {
        return context.gang().size();
    }

    @OffloadTest(
            modes = Mode.MPI,
            nodes = 3,
            ranks = 4,
            settings = {PAUSED, "hosts=n2:2,n3:2"})
    void workBeginsWithTheFirstAndOneThatDiesAsItStartsHoldsUpNone(OffloadRuntime runtime, History history) {
        List<ProcessHandle> all = awaitPaused(4);

        release(all.get(3));
        assertThat(WorkTasks.on(runtime).where().join().pid())
                .isEqualTo(all.get(3).pid());

        kill(all.get(0));
        history.awaitRanksLost(1);
        awaitPaused(3).forEach(OverlappingStartsTest::release);
        runtime.resize(4);
        assertThat(history.awaitRanksReplaced(1).hostStarts()).isOne();
    }

    @OffloadTest(
            modes = Mode.MPI,
            nodes = 4,
            ranks = 32,
            settings = {PAUSED, "hosts=n1:8,n2:8,n3:8,n4:8"})
    @Tag("soak")
    void thirtyTwoStartAtOnce(OffloadRuntime runtime, History history) {
        kill(awaitPaused(32).get(5));
        history.awaitRanksLost(1);
        awaitPaused(32).forEach(OverlappingStartsTest::release);

        runtime.resize(32);
        assertThat(history.awaitRanksReplaced(1).hostStarts()).isOne();
    }

    @OffloadTest(modes = Mode.MPI, nodes = 2, settings = PAUSED)
    @Tag("soak")
    void theOtherMembersOfAGangDoNotWaitForOneThatDiesAsItStarts(OffloadRuntime runtime, History history) {
        awaitPaused(2).forEach(OverlappingStartsTest::release);
        var sizes = OverlappingStartsTestTasks.on(runtime).size();
        List<ProcessHandle> members = awaitPaused(2);

        release(members.get(0));
        kill(members.get(1));
        history.awaitRanksLost(2);
        awaitPaused(2).forEach(OverlappingStartsTest::release);

        assertThat(sizes.join()).containsExactly(2, 2);
        assertThat(history.hostStarts()).isOne();
    }

    @OffloadTest(
            modes = Mode.MPI,
            ranks = 1,
            settings = {PAUSED, "start-timeout=5s"})
    @Tag("soak")
    void aRankThatTakesTooLongIsReplaced(OffloadRuntime runtime, History history) {
        ProcessHandle slow = awaitPaused(1).get(0);

        history.awaitRanksLost(1);
        release(slow);
        release(awaitPaused(1).get(0));

        assertThat(WorkTasks.on(runtime).where().join().pid()).isNotEqualTo(slow.pid());
        assertThat(history.hostStarts()).isOne();
    }

    private static List<ProcessHandle> awaitPaused(int count) {
        Waits.until(() -> paused().size() == count);
        return paused();
    }

    private static List<ProcessHandle> paused() {
        return Stream.of(new File(".").list())
                .filter(name -> name.startsWith(PAUSE_FILE))
                .flatMap(name -> ProcessHandle.of(Long.parseLong(name.substring(PAUSE_FILE.length()))).stream())
                .toList();
    }

    private static void kill(ProcessHandle jvm) {
        jvm.destroyForcibly();
        Waits.until(() -> !Processes.isRunning(jvm));
        release(jvm);
    }

    private static void release(ProcessHandle jvm) {
        assertThat(new File(PAUSE_FILE + jvm.pid()).delete()).isTrue();
    }
}
