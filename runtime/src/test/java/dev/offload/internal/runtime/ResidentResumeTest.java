package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import java.io.RandomAccessFile;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ResidentResumeTest extends WithRunFolder {
    private record State(int step, Resident<double[]> data) {}

    private static Resident<double[]> afterSteps(OffloadRuntime runtime, int steps) {
        Resident<double[]> data = runtime.resident(new double[BLOB_BYTES / Double.BYTES]);
        for (int step = 1; step <= steps; step++) {
            CellsTasks.on(runtime).increase(data, step).join();
        }
        return data;
    }

    private boolean isStored(long writer) {
        return StoredCopyRecords.hasOneOf(writer, dir);
    }

    private void crashAfterACheckpointOfStepThree() throws Exception {
        run(settings().checkpointInterval(Duration.ofMillis(1)), (runtime, tasks) -> {
            Resident<double[]> data = afterSteps(runtime, 2);
            Probe.eventually().until(() -> isStored(2));
            CellsTasks.on(runtime).increase(data, 3).join();
            Probe.eventually().until(() -> isStored(3));
            Probe.eventually().until(() -> valueFiles().size() == 1);
            throw new Crash();
        });
    }

    @Test
    void withoutACheckpointTheWritersRunAgainWhenTheirVersionIsNeeded() throws Exception {
        runAndCrash((runtime, tasks) -> afterSteps(runtime, 2));
        assertThat(runAndCrash((runtime, tasks) -> afterSteps(runtime, 2)).ran())
                .isEmpty();
        Start last = run(
                (runtime, tasks) -> assertThat(afterSteps(runtime, 3).read()).containsOnly(6));
        assertThat(last.ran()).containsExactly("add 1.0", "add 2.0", "add 3.0");
    }

    @Test
    void aCheckpointCutsTheLineageAndReplacesTheOneBefore() throws Exception {
        crashAfterACheckpointOfStepThree();
        Start last = run(
                (runtime, tasks) -> assertThat(afterSteps(runtime, 4).read()).containsOnly(10));
        assertThat(last.ran()).containsExactly("add 4.0");
        assertThat(valueFiles()).as("what was read").hasSize(1);
    }

    @Test
    void aDamagedCheckpointIsRebuilt() throws Exception {
        crashAfterACheckpointOfStepThree();
        try (RandomAccessFile file = new RandomAccessFile(valueFiles().get(0).toFile(), "rw")) {
            file.seek(1000);
            file.write(0x55);
        }
        Start last = run(
                (runtime, tasks) -> assertThat(afterSteps(runtime, 3).read()).containsOnly(6));
        assertThat(last.ran()).hasSize(3);
    }

    @Test
    void aChangedCallNeverGetsTheCheckpointOfAnother() throws Exception {
        crashAfterACheckpointOfStepThree();
        run((runtime, tasks) -> {
            Resident<double[]> data = afterSteps(runtime, 2);
            CellsTasks.on(runtime).increase(data, 30).join();
            assertThat(data.read()).containsOnly(33);
        });
    }

    @Test
    void whatWasReadIsAnsweredFromTheJournal() throws Exception {
        Main main =
                (runtime, tasks) -> assertThat(afterSteps(runtime, 3).read()).containsOnly(6);
        run(main);
        assertThat(run(main).ran()).isEmpty();
    }

    @Test
    void aResidentCanBePartOfTheCheckpointOfMain() throws Exception {
        Main twoMoreSteps = (runtime, tasks) -> {
            State state = runtime.restore(State.class)
                    .orElseGet(() -> new State(0, runtime.resident(new double[BLOB_BYTES / Double.BYTES])));
            for (int step = state.step() + 1; step <= state.step() + 2; step++) {
                var unused = CellsTasks.on(runtime).increase(state.data(), step);
                runtime.checkpoint(new State(step, state.data()));
            }
            int steps = state.step() + 2;
            assertThat(state.data().read()).containsOnly(steps * (steps + 1) / 2.0);
        };
        runAndCrash(twoMoreSteps);
        assertThat(run(twoMoreSteps).ran()).containsExactly("add 3.0", "add 4.0");
        assertThat(valueFiles()).hasSize(1);
        assertThat(run(twoMoreSteps).ran()).containsExactly("add 5.0", "add 6.0");
    }

    @Test
    void readingARestoredResidentIsNoDeparture() throws Exception {
        runAndCrash((runtime, tasks) -> {
            Resident<double[]> data = afterSteps(runtime, 1);
            runtime.checkpoint(new State(1, data));
            data.read();
        });

        Start resumed = run((runtime, tasks) -> {
            assertThat(runtime.restore(State.class).orElseThrow().data().read()).containsOnly(1);
            tasks.square(2).join();
        });

        assertThat(resumed.warnings()).isEmpty();
    }

    @Test
    void closingAResidentDeletesItsCheckpoint() throws Exception {
        run(settings().checkpointInterval(Duration.ofMillis(1)), (runtime, tasks) -> {
            Resident<double[]> data = afterSteps(runtime, 1);
            Probe.eventually().until(() -> valueFiles().size() == 1);
            data.close();
            Probe.eventually().until(() -> valueFiles().isEmpty());
        });
    }
}
