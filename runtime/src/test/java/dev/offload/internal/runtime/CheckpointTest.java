package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CheckpointTest extends WithRunFolder {
    record State(int step, int total) {}

    @Test
    void mainGoesOnFromItsLastCheckpoint() throws Exception {
        runAndCrash((runtime, tasks) -> {
            sumSquares(runtime, tasks, 3);
            tasks.square(3).join();
        });

        Start resumed = run(
                settings().strictResume(true),
                (runtime, tasks) -> assertThat(sumSquares(runtime, tasks, 5)).isEqualTo(30));

        assertThat(resumed.ran()).containsExactly("square 4");
    }

    @Test
    void aCheckpointFreesTheJournalAndItsValues() throws Exception {
        runAndCrash((runtime, tasks) -> tasks.noise(1, BLOB_BYTES).join());

        run((runtime, tasks) -> {
            tasks.noise(1, BLOB_BYTES).join();
            tasks.noise(2, BLOB_BYTES).join();
            assertThat(valueFiles()).hasSize(2);
            List<Path> queues = journalFiles(".cq4");

            runtime.checkpoint(new State(1, 0));

            // A file stays until its task's handle is found to be unreachable.
            Probe.eventually().until(() -> {
                System.gc();
                return valueFiles().isEmpty();
            });
            assertThat(journalFiles(".cq4")).hasSize(1).doesNotContainAnyElementsOf(queues);
        });
    }

    @Test
    void tasksFromBeforeACheckpointStayUsable() throws Exception {
        run((runtime, tasks) -> {
            Task<byte[]> finished = tasks.noise(1, BLOB_BYTES);
            finished.join();
            Task<String> running = tasks.pass("gate");

            runtime.checkpoint(new State(1, 0));
            Probe.open("gate");

            assertThat(tasks.echo(finished).join()).isEqualTo(Work.noiseOf(1, BLOB_BYTES));
            assertThat(tasks.echo(running).join()).isEqualTo("gate");
        });
    }

    @Test
    void storingTheRestoredStateAgainKeepsWhatFollowedIt() throws Exception {
        Main checkpointFirst = (runtime, tasks) -> {
            runtime.checkpoint(runtime.restore(State.class).orElse(new State(0, 0)));
            tasks.square(2).join();
        };
        runAndCrash(checkpointFirst);

        assertThat(run(checkpointFirst).ran()).isEmpty();
    }

    @Test
    void onceStartsAnewAtACheckpoint() throws Exception {
        runAndCrash((runtime, tasks) -> {
            runtime.once("draw", () -> "before");
            runtime.checkpoint(1);
            runtime.once("draw", () -> "after");
        });

        run((runtime, tasks) -> {
            assertThat(runtime.restore(int.class)).contains(1);
            assertThat(runtime.once("draw", () -> "again")).isEqualTo("after");
        });
    }

    @Test
    void aMainThatDoesNotRestoreIsWarned() throws Exception {
        runAndCrash((runtime, tasks) -> sumSquares(runtime, tasks, 2));

        assertThat(run(squares(2)).warnings())
                .singleElement(STRING)
                .contains("Work.square(0)", "a checkpoint that main has not restored");
    }

    @Test
    void aLostCheckpointMeansAStartFromTheTop() throws Exception {
        runAndCrash((runtime, tasks) -> runtime.checkpoint(new byte[BLOB_BYTES]));
        Files.delete(journalFiles(".blob").get(0));

        Start resumed = run(
                (runtime, tasks) -> assertThat(runtime.restore(byte[].class)).isEmpty());

        assertThat(resumed.warnings()).singleElement(STRING).contains("damaged");
    }

    private static int sumSquares(OffloadRuntime runtime, WorkTasks tasks, int steps) {
        State state = runtime.restore(State.class).orElse(new State(0, 0));
        while (state.step() < steps) {
            state = new State(
                    state.step() + 1, state.total() + tasks.square(state.step()).join());
            runtime.checkpoint(state);
        }
        return state.total();
    }
}
