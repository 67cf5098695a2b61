package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.offload.Offload;
import dev.offload.TaskContext;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
class SavesTest extends WithRunFolder {
    /** Saves after each of three steps, and waits at the gate "halfway" before the last. */
    @Offload
    static int count(TaskContext context, int saveBytes) throws InterruptedException {
        int step = context.lastSave(byte[].class).map(save -> (int) save[0]).orElse(0);
        while (step < 3) {
            if (step == 2) {
                Probe.stopAt("halfway");
            }
            Probe.note("step " + ++step);
            byte[] save = new byte[saveBytes];
            save[0] = (byte) step;
            context.save(save);
        }
        return context.attempt();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, BLOB_BYTES})
    void aResumedTaskStartsFromItsLastSave(int saveBytes) throws Exception {
        crashHalfway(saveBytes);
        crashHalfway(saveBytes);

        assertThat(finish(saveBytes, 3).ran()).containsExactly("halfway", "step 3");
    }

    @Test
    void onlyTheLastSaveOfAnUnfinishedTaskTakesDisk() throws Exception {
        crashHalfway(BLOB_BYTES);
        assertThat(valueFiles()).hasSize(1);

        finish(BLOB_BYTES, 2);

        assertThat(valueFiles()).isEmpty();
    }

    @Test
    void aTaskWhoseSaveIsLostStartsOver() throws Exception {
        crashHalfway(BLOB_BYTES);
        Files.delete(valueFiles().get(0));

        Start resumed = finish(BLOB_BYTES, 2);

        assertThat(resumed.ran()).containsExactly("step 1", "step 2", "halfway", "step 3");
        assertThat(resumed.warnings()).singleElement(STRING).contains("damaged");
    }

    private void crashHalfway(int saveBytes) throws Exception {
        runAndCrash((runtime, tasks) -> {
            SavesTestTasks.on(runtime).count(saveBytes);
            Probe.awaitEvent("halfway");
        });
    }

    private Start finish(int saveBytes, int expectedAttempt) throws Exception {
        Probe.open("halfway");
        return run((runtime, tasks) ->
                assertThat(SavesTestTasks.on(runtime).count(saveBytes).join()).isEqualTo(expectedAttempt));
    }
}
