package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.internal.run.model.JournalCursor;
import dev.offload.testkit.Harness;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Runs whose ranks change while they work: through migrations, resizes and spares. */
class ChangingRanksTest {
    private static final int MEBIBYTE_OF_LONGS = 1 << 17;

    @Offload
    static void addAfterGo(TaskContext context, @InOut long[] data, Path folder) throws IOException {
        data[0]++;
        Work.waitForGo(context, folder, 0);
    }

    @OffloadTest(modes = Mode.MPI, settings = "check-reads=false")
    @Tag("soak")
    void eitherSideOfALargeMigrationMayDie(OffloadRuntime runtime, History history, @TempDir Path folder)
            throws IOException {
        migrateAndKill(runtime, 1, Files.createDirectory(folder.resolve("target")));
        history.awaitRanksLost(1);
        migrateAndKill(runtime, 0, Files.createDirectory(folder.resolve("source")));
        assertThat(history.awaitRanksLost(2).hostStarts()).isOne();
    }

    /**
     * Moves 128 MiB from rank 0 to a new rank 1, and kills one of them once 16 MiB have arrived. A writer that is held
     * on rank 0 keeps the migration from ending first.
     */
    private static void migrateAndKill(OffloadRuntime runtime, int victim, Path folder) throws IOException {
        runtime.resize(1);
        List<Resident<long[]>> all = new ArrayList<>();
        List<Task<Long>> written = new ArrayList<>();
        long[] plain = new long[8 * MEBIBYTE_OF_LONGS];
        for (int salt = 0; salt < 16; salt++) {
            all.add(runtime.resident(plain));
            written.add(RandomProgramTasks.on(runtime).overwrite(all.get(salt), salt));
        }
        written.forEach(Task::join);
        Resident<long[]> held = runtime.resident(new long[1]);
        Task<Void> writer = ChangingRanksTestTasks.on(runtime).addAfterGo(held, folder);
        Waits.until(() -> Work.waitingIn(folder).size() == 1);
        runtime.resize(2);
        List<ProcessHandle> ranks = List.of(
                Work.waitingIn(folder).get(0),
                ProcessHandle.of(WorkTasks.on(runtime).where().join().pid()).orElseThrow());
        long before = residentKibibytes(ranks.get(1));

        CompletableFuture<Void> migration = CompletableFuture.runAsync(() -> runtime.migrate(0, 1));
        Waits.until(() -> residentKibibytes(ranks.get(1)) > before + 16 * 1024);
        assertThat(migration).isNotDone();
        ranks.get(victim).destroyForcibly();
        Work.go(folder);
        migration.join();

        writer.join();
        assertThat(held.read()).containsExactly(1);
        for (int salt = 0; salt < all.size(); salt++) {
            RandomProgram.overwrite(plain, salt);
            assertThat(Arrays.equals(all.get(salt).read(), plain)).isTrue();
            all.get(salt).close();
        }
    }

    private static long residentKibibytes(ProcessHandle process) throws IOException {
        String status = Files.readString(Path.of("/proc/" + process.pid() + "/status"));
        return Long.parseLong(status.replaceFirst("(?s).*RssAnon:\\s*(\\d+).*", "$1"));
    }

    @OffloadTest(ranks = 3)
    void thePoolShrinksAndGrowsUnderLoadAndNoTaskIsCharged(OffloadRuntime runtime, History history, Mode mode) {
        int rounds = mode == Mode.MPI && !Boolean.getBoolean("soak") ? 3 : 10;
        SteeredTasks tasks =
                SteeredTasks.on(runtime).with(TaskOptions.none().withRetries(0).withMaxRankDeaths(1));
        long[] plain = new long[MEBIBYTE_OF_LONGS / 8];
        List<Resident<long[]>> all =
                Stream.generate(() -> runtime.resident(plain)).limit(4).toList();
        CompletableFuture<Void> resizes = CompletableFuture.runAsync(() -> {
            for (int round = 0; round < rounds; round++) {
                runtime.resize(1);
                runtime.resize(3);
            }
        });
        Set<String> places = new HashSet<>();
        for (int step = 0; !resizes.isDone() || places.size() < 3; step++) {
            int salt = step;
            all.stream().map(data -> tasks.step(data, salt)).toList().forEach(task -> places.add(task.join()));
            RandomProgram.stir(plain, salt);
        }
        resizes.join();
        assertThat(all).allSatisfy(data -> assertThat(data.read()).isEqualTo(plain));
        assertThat(history.ranksLost()).isZero();
        assertThat(history.rebuilds()).isZero();
    }

    @OffloadTest(modes = Mode.MPI, ranks = 2, settings = "spares=1")
    void aWarmSpareTakesALostRanksPlace(Harness harness) throws IOException {
        Run run = Waiters.start(harness);
        Waits.until(() -> JournalCursor.readAll(harness.runFolder()).ranks.size() == 3);
        List<ProcessHandle> working = Work.waitingIn(harness.folder());
        List<ProcessHandle> spares = new ArrayList<>(run.ranks());
        spares.removeAll(working);
        assertThat(spares).hasSize(1);

        working.get(0).destroyForcibly();
        run.history().awaitRanksReplaced(1);
        Waiters.awaitBoth(harness.folder());
        assertThat(Work.waitingIn(harness.folder())).containsExactlyInAnyOrder(working.get(1), spares.get(0));
        assertThat(run.ranks()).as("with a new spare").hasSize(3);
        Waiters.finish(harness, run);
    }
}
