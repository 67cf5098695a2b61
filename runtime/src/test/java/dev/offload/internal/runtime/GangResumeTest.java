package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Distribution;
import dev.offload.Input;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A gang of two has made two large checkpoints when its run ends. */
class GangResumeTest extends WithRunFolder {
    private static final int LENGTH = 300_000;
    private static final long SUM = LongStream.range(0, LENGTH).sum() + 3L * LENGTH;

    @BeforeEach
    void crashInTheLastIteration() throws Exception {
        runAndCrash((runtime, tasks) -> {
            var unused = call(runtime);
            Probe.awaitEvent("last iteration");
            Probe.eventually().until(() -> valueFiles().size() == 2);
        });
        Probe.open("last iteration");
    }

    @Test
    void aSmallerGangGoesOnFromTheMembersFiles() throws Exception {
        run(
                settings().ranks(1),
                (runtime, tasks) -> assertThat(call(runtime).join()).containsExactly(SUM + " from 2"));
        assertThat(valueFiles()).isEmpty();
    }

    @Test
    void itStartsOverIfOneIsDamaged() throws Exception {
        Path file = valueFiles().stream()
                .min(Comparator.comparing(each -> each.toFile().length()))
                .orElseThrow();
        byte[] bytes = Files.readAllBytes(file);
        bytes[bytes.length / 2] ^= 1;
        Files.write(file, bytes);
        Start resumed = run(
                settings().ranks(1),
                (runtime, tasks) -> assertThat(call(runtime).join()).containsExactly(SUM + " from 0"));
        assertThat(resumed.warnings()).singleElement().asString().contains("damaged");
    }

    private static Task<List<String>> call(OffloadRuntime runtime) {
        return CrewsTasks.on(runtime)
                .counts(
                        Input.distributed(LongStream.range(0, LENGTH).toArray(), Distribution.blockCyclic(5)),
                        Input.of(LENGTH));
    }
}
