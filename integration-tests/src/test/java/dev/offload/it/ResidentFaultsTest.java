package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.testkit.Harness;
import dev.offload.testkit.History;
import dev.offload.testkit.Mode;
import dev.offload.testkit.OffloadTest;
import dev.offload.testkit.Run;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;

/** Residents while ranks and hosts are killed. */
class ResidentFaultsTest {
    private static final int SEEDS = Boolean.getBoolean("soak") ? 300 : 12;

    private static void runRandomPrograms(OffloadRuntime runtime, History history, int losses) {
        for (int seed = 1; seed <= SEEDS || history.ranksLost() < losses; seed++) {
            new RandomProgram(runtime, 3, seed).run(120);
        }
        assertThat(history.rebuilds()).isPositive();
    }

    @OffloadTest(modes = Mode.IN_PROCESS, ranks = 3, faults = "kill-rank every 15ms", timeout = "10m")
    void randomProgramsEqualTheirSequentialRun(OffloadRuntime runtime, History history) {
        runRandomPrograms(runtime, history, 50);
    }

    @OffloadTest(
            modes = Mode.IN_PROCESS,
            ranks = 3,
            faults = "kill-rank every 15ms seed 2",
            settings = {"checkpoint-interval=3ms", "resident-memory=50k"},
            timeout = "10m")
    void alsoWithCheckpointsAndEvictions(OffloadRuntime runtime, History history) {
        runRandomPrograms(runtime, history, 50);
    }

    @OffloadTest(
            modes = Mode.MPI,
            ranks = 3,
            faults = {
                "kill-rank at during-task call 9 times 2",
                "kill-rank at result-transfer call 30",
                "kill-host at after-journal call 60"
            },
            settings = "checkpoint-interval=50ms")
    @Tag("soak")
    void andUnderMpiWithALostHost(OffloadRuntime runtime, History history) {
        new RandomProgram(runtime, 3, 1).run(400);
        assertThat(history.hostStarts()).isEqualTo(2);
        history.assertNoTaskRanAgain().assertResumeDidNotDiverge();
    }

    /** 160 MiB of residents, and as much again in arguments, pass through heaps of 96 MiB. */
    static final class LargerThanTheHeaps {
        private LargerThanTheHeaps() {}

        public static void main(String[] args) {
            int length = 1 << 19;
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                ResidentFaultsTestTasks tasks = ResidentFaultsTestTasks.on(runtime);
                List<Resident<long[]>> all = IntStream.range(0, 40)
                        .mapToObj(i -> runtime.resident(Work.values(i, length)))
                        .toList();
                IntStream.range(0, 40)
                        .forEach(i -> tasks.subtract(all.get(i), Work.values(i, length))
                                .join());
                assertThat(all.stream()
                                .map(data -> tasks.subtract(data, new long[0]).join()))
                        .containsOnly(true);
            }
        }
    }

    /** Returns whether all are 0 then. */
    @Offload
    static boolean subtract(@InOut long[] values, long[] amounts) {
        for (int i = 0; i < amounts.length; i++) {
            values[i] -= amounts[i];
        }
        return LongStream.of(values).allMatch(value -> value == 0);
    }

    @OffloadTest(modes = Mode.MPI, ranks = 1, settings = "checkpoint-interval=1h")
    void whatFitsNeitherARankNorTheHostGoesToDisk(Harness harness) {
        Run run = harness.program(LargerThanTheHeaps.class)
                .jvmFlag("-Xmx96m")
                .run()
                .assertSucceeded();
        assertThat(run.history().rebuilds()).isZero();
    }

    @OffloadTest(
            modes = Mode.IN_PROCESS,
            ranks = 1,
            faults = "kill-rank at during-task call 20000",
            settings = {"checkpoint-interval=1h", "check-reads=false"})
    void aLongLineageIsReplayedWithoutRecursion(OffloadRuntime runtime, History history) {
        long[] plain = new long[8];
        Resident<long[]> data = runtime.resident(plain);
        for (int step = 0; step < 20_000; step++) {
            var unused = RandomProgramTasks.on(runtime).stir(data, step);
            RandomProgram.stir(plain, step);
        }
        assertThat(data.read()).isEqualTo(plain);
        assertThat(history.rebuilds()).isEqualTo(19_999);
    }
}
