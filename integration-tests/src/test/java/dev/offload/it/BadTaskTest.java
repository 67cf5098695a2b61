package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.offload.Offload;
import dev.offload.OffloadException;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskFailedException;
import dev.offload.TaskOptions;
import dev.offload.testkit.Harness;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Tasks that misbehave get a clear error, and the run goes on. */
class BadTaskTest {
    @Offload
    static void quit(int how) {
        if (how < 0) {
            Runtime.getRuntime().halt(7);
        }
        System.exit(how);
    }

    @Offload
    static int recurse(int depth) {
        return depth < 0 ? 0 : recurse(depth + 1) + 1;
    }

    @Offload
    static int hoard() {
        List<long[]> all = new ArrayList<>();
        while (all.size() < Integer.MAX_VALUE) {
            all.add(new long[1000]);
        }
        return all.size();
    }

    @Offload
    static void throwTangle() throws Tangle {
        Tangle outer = new Tangle("outer");
        outer.initCause(new IllegalStateException("inner", outer));
        throw outer;
    }

    @Offload
    static <T> T echo(T value) {
        return value;
    }

    @Offload
    static Object make(boolean serializable) {
        return serializable ? new Unreadable() : new Thread(() -> {});
    }

    @Offload(timeout = "500ms")
    static long spin(Path started) throws IOException {
        Files.writeString(started, "");
        long turns = 0;
        while (turns >= 0) {
            turns++;
        }
        return turns;
    }

    static final class Tangle extends Exception {
        final Thread thread = Thread.currentThread();

        Tangle(String message) {
            super(message);
        }
    }

    static final class Unreadable implements Serializable {
        private void readObject(ObjectInputStream in) throws IOException {
            throw new IOException("not today");
        }
    }

    static final class BrokenClass {
        static final int SIZE = Integer.parseInt("big");

        @Offload
        static int size() {
            return SIZE;
        }

        private BrokenClass() {}
    }

    @OffloadTest(modes = Mode.MPI)
    void aTaskThatExitsFailsByNameAndNoOtherIsCharged(OffloadRuntime runtime, History history) {
        exitAmongGoodTasks(runtime);
        history.awaitRanksLost(9).awaitRanksReplaced(9);
    }

    @OffloadTest(modes = Mode.MPI, settings = "transport=one-sided")
    @Tag("soak")
    void alsoWhereARanksLastMessagesAreLost(OffloadRuntime runtime) {
        exitAmongGoodTasks(runtime);
    }

    private static void exitAmongGoodTasks(OffloadRuntime runtime) {
        WorkTasks frail = WorkTasks.on(runtime).with(TaskOptions.none().withMaxRankDeaths(1));
        for (int how : List.of(0, 1, -1)) {
            List<Task<Integer>> good = new ArrayList<>(
                    IntStream.range(0, 100).mapToObj(frail::square).toList());
            Task<Void> bad = BadTaskTestTasks.on(runtime).quit(how);
            IntStream.range(100, 200).mapToObj(frail::square).forEach(good::add);
            assertThatThrownBy(bad::join)
                    .isInstanceOf(TaskFailedException.class)
                    .hasMessageStartingWith("task BadTaskTest.quit(" + how + ") ended 3 ranks in a row")
                    .hasMessageContaining("exit status " + (how < 0 ? 7 : how))
                    .hasMessageContaining("logs/rank-");
            assertThat(good)
                    .map(Task::join)
                    .isEqualTo(IntStream.range(0, 200).mapToObj(Work::square).toList());
        }
    }

    @OffloadTest(modes = Mode.MPI, ranks = 1, settings = "rank-jvm-flag=-Xmx64m")
    void errorsFailTheirTaskAndOnlyLastingOnesCostRanks(OffloadRuntime runtime, History history) {
        BadTaskTestTasks tasks = BadTaskTestTasks.on(runtime);
        assertThat(failureOf(tasks.recurse(0)).remoteClass()).isEqualTo("java.lang.StackOverflowError");
        assertThat(failureOf(tasks.hoard()).remoteClass()).isEqualTo("java.lang.OutOfMemoryError");
        assertThat(failureOf(BrokenClassTasks.on(runtime).size()))
                .hasMessageContaining("ExceptionInInitializerError")
                .hasMessageContaining("big");
        assertThat(failureOf(tasks.echo(new byte[100 << 20])))
                .hasMessageContaining("could not read its arguments")
                .hasMessageContaining("byte[]");
        TaskFailedException tangle = failureOf(tasks.throwTangle());
        assertThat(tangle.remoteClass()).isEqualTo(Tangle.class.getName());
        assertThat(tangle.remoteMessage()).isEqualTo("outer");
        assertThat(tangle.remoteStack()).contains("BadTaskTest.throwTangle", "inner");
        assertThat(tasks.echo("fine").join()).isEqualTo("fine");
        // One for each of the three, and the one that the first found in use.
        history.awaitRanksLost(4);
    }

    @OffloadTest(ranks = 1)
    void valuesThatCannotTravelNameTheTaskAndTheType(OffloadRuntime runtime, History history) {
        BadTaskTestTasks tasks = BadTaskTestTasks.on(runtime);
        assertThatThrownBy(() -> tasks.echo(Thread.currentThread()))
                .hasMessageContainingAll("BadTaskTest.echo", "java.lang.Thread");
        assertThat(failureOf(tasks.echo(List.of(new Unreadable()))))
                .hasMessageContainingAll("BadTaskTest.echo", "Unreadable", "not today");
        assertThat(failureOf(tasks.make(false))).hasMessageContainingAll("BadTaskTest.make(false)", "java.lang.Thread");
        assertThat(failureOf(tasks.make(true)))
                .hasMessageContainingAll("BadTaskTest.make(true)", "Unreadable", "not today");
        assertThat(tasks.echo("fine").join()).isEqualTo("fine");
        history.awaitRanksLost(0);
    }

    @OffloadTest(modes = Mode.MPI, ranks = 1, settings = "cancel-grace=300ms")
    void aLoopThatIgnoresInterruptsIsEndedByItsTimeoutOrByCancelling(
            OffloadRuntime runtime, History history, @TempDir Path folder) {
        BadTaskTestTasks tasks = BadTaskTestTasks.on(runtime);
        Task<Long> late = tasks.spin(folder.resolve("first"));
        Task<String> behind =
                tasks.with(TaskOptions.none().withMaxRankDeaths(1)).echo("fine");
        assertThat(failureOf(late)).hasMessageContaining("timed out after 500ms");
        assertThat(behind.join()).isEqualTo("fine");

        Task<Long> unwanted =
                tasks.with(TaskOptions.none().withTimeout(Duration.ofHours(1))).spin(folder.resolve("second"));
        Waits.until(() -> Files.exists(folder.resolve("second")));
        assertThat(unwanted.cancel(true)).isTrue();
        assertThat(tasks.echo("fine again").join()).isEqualTo("fine again");
        history.awaitRanksLost(2);
    }

    @OffloadTest(
            modes = Mode.MPI,
            ranks = 1,
            settings = "rank-jvm-flag=-Xnonsense",
            expectedNotices = "no rank is left")
    void aRankThatCannotStartIsReportedWithTheCauseFromItsLog(OffloadRuntime runtime, History history) {
        assertThatThrownBy(() -> WorkTasks.on(runtime).square(2).join())
                .isInstanceOf(OffloadException.class)
                .hasMessageContainingAll(
                        "failed to start 5 times", "Unrecognized option: -Xnonsense", "logs/rank-0.5.log");
        assertThat(history.hostStarts()).isOne();
        assertThatThrownBy(runtime::close).hasMessageContaining("no rank is left");
    }

    @OffloadTest(ranks = 3, settings = "hosts=localhost:2", expectedNotices = "going on with fewer ranks")
    void withTooFewSlotsTheRunGoesOnSmaller(Harness harness) {
        Run run =
                Scrambles.assertRight(harness.program(Scrambles.class, "9", "9").run());
        assertThat(run.errorOutput().lines()).hasSize(1);
    }

    private static TaskFailedException failureOf(Task<?> task) {
        return catchThrowableOfType(TaskFailedException.class, task::join);
    }
}
