package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskFailedException;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** What one task leaves behind on a rank fails no other. Unless a task says otherwise, it has no retries. */
@SuppressWarnings("FutureReturnValueIgnored") // Writers are followed through their resident.
class BadRankTest {
    private static final List<Object> KEPT = new ArrayList<>();
    private static final ThreadLocal<Path> MARK = new ThreadLocal<>();

    /** Its initializer waits to be interrupted, if the task has set a mark. */
    static final class Tables {
        static final int SIZE = load(MARK.get());

        private Tables() {}

        private static int load(Path mark) {
            try {
                if (mark != null) {
                    Files.writeString(mark, "");
                    new CountDownLatch(1).await();
                }
                return 7;
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    static final class Broken {
        static final int SIZE = load();

        private Broken() {}

        private static int load() {
            throw new AssertionError("no table");
        }
    }

    @Offload
    static int loadSlowly(String mark) {
        MARK.set(Path.of(mark));
        return Tables.SIZE;
    }

    @Offload
    static int size() {
        return Tables.SIZE;
    }

    @Offload
    static int brokenSize() {
        return Broken.SIZE;
    }

    @Offload
    static int leak(int number) {
        IntStream.range(0, 64).forEach(i -> KEPT.add(new byte[64 << 10]));
        return number;
    }

    @Offload
    static int sumOfLeaks(TaskContext context, int count) {
        return IntStream.range(0, count).mapToObj(BadRankTestTasks.on(context)::leak).toList().stream()
                .mapToInt(Task::join)
                .sum();
    }

    @Offload
    static void increment(@InOut long[] counter) {
        counter[0]++;
    }

    /** Succeeds, with hardly any descriptor left. */
    @Offload
    static void leakDescriptors() throws IOException, InterruptedException {
        String pid = String.valueOf(ProcessHandle.current().pid());
        assertThat(new ProcessBuilder("prlimit", "--nofile=500", "--pid", pid)
                        .start()
                        .waitFor())
                .isZero();
        try {
            while (KEPT.size() < Integer.MAX_VALUE) {
                KEPT.add(new FileInputStream("/dev/null"));
            }
        } catch (IOException noneLeft) {
            // That is left to the next task.
        }
    }

    @Offload
    static int readNothing() throws IOException {
        try (FileInputStream in = new FileInputStream("/dev/null")) {
            return in.read();
        }
    }

    @Offload
    static void leaveAThreadThatInterrupts(TaskContext context) {
        Thread victim = Thread.currentThread();
        CountDownLatch asleep = context.local("asleep", () -> new CountDownLatch(1));
        new Thread(() -> {
                    try {
                        asleep.await();
                        victim.interrupt();
                    } catch (InterruptedException e) {
                        throw new IllegalStateException(e);
                    }
                })
                .start();
    }

    @Offload
    static int sleepUnlessTheRankIsNew(TaskContext context) throws InterruptedException {
        CountDownLatch asleep = context.local("asleep", () -> new CountDownLatch(0));
        if (asleep.getCount() > 0) {
            asleep.countDown();
            new CountDownLatch(1).await();
        }
        return context.attempt();
    }

    @Offload
    static void breakConnection(TaskContext context) {
        context.local("broken", AtomicBoolean::new).set(true);
    }

    @Offload(retries = 1)
    static int useConnection(TaskContext context) throws IOException {
        if (context.local("broken", AtomicBoolean::new).get()) {
            throw new IOException("the connection is closed");
        }
        return 1;
    }

    @OffloadTest(modes = Mode.MPI, ranks = 1, settings = "rank-jvm-flag=-Xmx64m")
    void aFailedInitializerOrALeakSpoilsNoOtherTask(OffloadRuntime runtime, History history, @TempDir Path folder) {
        BadRankTestTasks tasks = BadRankTestTasks.on(runtime);
        Resident<long[]> counter = runtime.resident(new long[1]);
        tasks.increment(counter).join();
        Path mark = folder.resolve("loading");
        Task<Integer> unwanted = tasks.loadSlowly(mark.toString());
        List<Task<Integer>> sizes =
                IntStream.range(0, 20).mapToObj(i -> tasks.size()).toList();
        Waits.until(() -> Files.exists(mark));
        unwanted.cancel(true);
        assertThat(sizes).map(Task::join).containsOnly(7);
        history.awaitRanksReplaced(1);

        tasks.leakDescriptors().join();
        assertThat(tasks.readNothing().join()).isEqualTo(-1);
        history.awaitRanksReplaced(2);

        tasks.increment(counter).join();
        assertThat(tasks.sumOfLeaks(20).join()).isEqualTo(190);
        assertThat(history.ranksReplaced()).isGreaterThan(2);
        assertThat(counter.read()).containsExactly(2);
    }

    @OffloadTest(modes = Mode.MPI, ranks = 1)
    @Tag("soak")
    void aThousandTasksOfABrokenClassCostAFewRanks(OffloadRuntime runtime, History history) {
        List<Task<Integer>> all = IntStream.range(0, 1000)
                .mapToObj(i -> BadRankTestTasks.on(runtime).brokenSize())
                .toList();
        assertThat(all)
                .map(task -> catchThrowableOfType(TaskFailedException.class, task::join)
                        .remoteClass())
                .startsWith("java.lang.AssertionError")
                .containsOnly("java.lang.AssertionError", "java.lang.NoClassDefFoundError");
        assertThat(history.ranksReplaced()).isBetween(5, 10);
    }

    @OffloadTest(ranks = 2)
    void norDoesAStrayInterruptOrBrokenLocalState(OffloadRuntime runtime, History history) {
        BadRankTestTasks tasks = BadRankTestTasks.on(runtime);
        tasks.leaveAThreadThatInterrupts().join();
        Waits.until(() -> IntStream.range(0, 4).mapToObj(i -> tasks.sleepUnlessTheRankIsNew()).toList().stream()
                        .mapToInt(Task::join)
                        .max()
                        .orElseThrow()
                > 1);
        history.awaitRanksReplaced(1);

        tasks.breakConnection().join();
        Waits.until(() -> {
            assertThat(IntStream.range(0, 8)
                            .mapToObj(i -> tasks.useConnection())
                            .toList())
                    .map(Task::join)
                    .containsOnly(1);
            return history.ranksReplaced() == 2;
        });
    }
}
