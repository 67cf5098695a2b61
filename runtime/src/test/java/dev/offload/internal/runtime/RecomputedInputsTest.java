package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What was made from a result goes with it, when a resumed run computes that result again. */
class RecomputedInputsTest extends WithRunFolder {
    /** Each attempt gives another result. */
    @Offload
    static int[] sample(TaskContext context) {
        int[] sample = new int[BLOB_BYTES];
        sample[0] = context.attempt();
        return sample;
    }

    @Offload(keepResult = false)
    static int[] unkeptSample(TaskContext context) {
        return new int[] {context.attempt()};
    }

    @Offload(keepResult = false)
    static int[] unkeptCopy(int[] sample) {
        return sample;
    }

    @Offload
    static int head(int[] sample) {
        Probe.note("head");
        return sample[0];
    }

    @Offload
    static void load(@InOut int[] field, Path file) throws IOException {
        field[0] = Integer.parseInt(Files.readString(file));
    }

    @Offload
    static int peek(@In int[] field) {
        return field[0];
    }

    @Test
    void theDependantsOfALostResultRunAgainEvenInALaterStart() throws Exception {
        runAndCrash(agrees(1));
        Files.delete(valueFiles().get(0));
        runAndCrash((runtime, tasks) -> own(runtime).sample().join());

        assertThat(runAndCrash(agrees(2)).ran()).containsExactly("head");
        assertThat(run(agrees(2)).ran()).isEmpty();
    }

    @Test
    void soDoTheReadersOfAResidentWhoseWriterRunsAgain() throws Exception {
        Path file = temp.resolve("value.txt");
        for (int value : new int[] {1, 2, 2}) {
            Files.writeString(file, String.valueOf(value));
            runAndCrash((runtime, tasks) -> {
                Resident<int[]> field = runtime.resident(new int[1]);
                own(runtime).load(field, file).join();
                assertThat(own(runtime).peek(field).join()).isEqualTo(value);
                assertThat(field.read()).containsExactly(value);
            });
        }
    }

    @Test
    void anUnkeptResultThatComesOutOtherwiseIsRefusedIfSomethingWasMadeFromIt() throws Exception {
        Main both = (runtime, tasks) -> {
            Task<int[]> sample = own(runtime).unkeptSample();
            int head = own(runtime).head(own(runtime).unkeptCopy(sample)).join();
            assertThat(sample.join()).containsExactly(head);
        };
        runAndCrash(both);

        assertThatThrownBy(() -> run(both)).hasMessageContainingAll("unkeptSample", "another result", "--fresh");
    }

    @Test
    void anUnkeptResultMayComeOutOtherwiseBeforeAnythingIsAnsweredFromIt() throws Exception {
        Main sampleFirst = (runtime, tasks) -> {
            Task<int[]> sample = own(runtime).unkeptSample();
            assertThat(sample.join()[0]).isEqualTo(own(runtime).head(sample).join());
        };
        runAndCrash(sampleFirst);

        assertThat(run(sampleFirst).ran()).containsExactly("head");
    }

    private static Main agrees(int attempt) {
        return (runtime, tasks) -> {
            Task<int[]> sample = own(runtime).sample();
            assertThat(own(runtime).head(sample).join()).isEqualTo(attempt);
            assertThat(sample.join()[0]).isEqualTo(attempt);
        };
    }

    private static RecomputedInputsTestTasks own(OffloadRuntime runtime) {
        return RecomputedInputsTestTasks.on(runtime);
    }
}
