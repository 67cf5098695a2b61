package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.offload.OffloadRuntime;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class DamagedJournalTest extends WithRunFolder {
    private static final String QUEUE = "000001/19700101F.cq4";
    private static final String VALUE = "the value's file";

    interface Damage {
        void apply(Path file) throws IOException;
    }

    static Stream<Arguments> damages() {
        Named<Damage> missing = named("missing", file -> FileUtils.forceDelete(file.toFile()));
        Named<Damage> cut = named("cut", file -> QueueFile.cut(file, 5));
        Named<Damage> flipped = named("flipped", file -> QueueFile.flipByte(file, 5));
        Named<Damage> tornTail = named("torn in the last result", file -> QueueFile.cut(file, endOf(file, "last")));
        Named<Damage> flippedResult =
                named("flipped in one result", file -> QueueFile.flipByte(file, endOf(file, "middle")));
        List<String> all = List.of("noise 1", "square 2", "square 4", "echo", "echo");
        return Stream.of(
                arguments(QUEUE, tornTail, List.of("echo")),
                arguments(QUEUE, flippedResult, List.of("echo")),
                arguments(QUEUE, cut, all),
                arguments(QUEUE, missing, all),
                arguments("000001", missing, all),
                arguments(VALUE, flipped, List.of("noise 1")),
                arguments(VALUE, cut, List.of("noise 1")),
                arguments(VALUE, missing, List.of("noise 1")),
                arguments("manifest", flipped, List.of()),
                arguments("manifest", missing, List.of()),
                arguments("000001/count", flipped, List.of()),
                arguments("000001/count", missing, List.of()));
    }

    @ParameterizedTest(name = "{0} {1}")
    @MethodSource("damages")
    void whatIsIntactIsUsedAndOneWarningSaysSo(String file, Damage damage, List<String> recomputed) throws Exception {
        runAndCrash(DamagedJournalTest::checkEveryResult);
        damage.apply(file.equals(VALUE) ? valueFiles().get(0) : journal().resolve(file));

        Start resumed = run(settings().strictResume(true), DamagedJournalTest::checkEveryResult);

        assertThat(resumed.warnings()).singleElement(STRING).contains("the journal is damaged");
        assertThat(resumed.ran()).isEqualTo(recomputed);
        assertThat(run(DamagedJournalTest::checkEveryResult).ran()).isEmpty();
    }

    @Test
    void severalDamagesShareTheWarning() throws Exception {
        runAndCrash(DamagedJournalTest::checkEveryResult);
        Files.delete(journal().resolve("manifest"));
        Files.delete(valueFiles().get(0));
        QueueFile.cut(journal().resolve(QUEUE), endOf(journal().resolve(QUEUE), "last"));

        assertThat(run(DamagedJournalTest::checkEveryResult).warnings()).hasSize(1);
    }

    @Test
    void noFrameThatIsLostGivesAWrongResult() throws Exception {
        runAndCrash(DamagedJournalTest::checkEveryResult);
        QueueFile.cutAfterLastFrame(journal().resolve(QUEUE));
        File original = dir.toFile();
        List<QueueFile.Frame> frames = QueueFile.frames(journal().resolve(QUEUE));
        assertThat(frames).hasSizeGreaterThan(5);

        for (QueueFile.Frame frame : frames) {
            dir = temp.resolve("without-" + frame.lastByte());
            FileUtils.copyDirectory(original, dir.toFile());
            Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwx------"));
            QueueFile.flipByte(journal().resolve(QUEUE), frame.lastByte());

            Start resumed = run(DamagedJournalTest::checkEveryResult);

            assertThat(resumed.warnings()).hasSize(1);
            // One task, and the one that was made from its lost result.
            assertThat(resumed.ran())
                    .satisfiesAnyOf(
                            ran -> assertThat(ran).hasSizeLessThanOrEqualTo(1),
                            ran -> assertThat(ran).map(String::valueOf).containsExactly("square 2", "square 4"));
        }
    }

    @Test
    void aLostValueOfOnceIsNotAnsweredWithTheNext() throws Exception {
        runAndCrash(
                (runtime, tasks) -> Stream.of("first", "second").forEach(value -> runtime.once("draw", () -> value)));
        Path queue = journal().resolve(QUEUE);
        QueueFile.flipByte(queue, endOf(queue, "first"));

        run((runtime, tasks) -> {
            assertThat(runtime.once("draw", () -> "first again")).isEqualTo("first again");
            assertThat(runtime.once("draw", () -> "second again")).isEqualTo("second");
        });
    }

    @Test
    void theValueThatReplacesALostOneIsKept() throws Exception {
        runAndCrash((runtime, tasks) -> runtime.once("draw", () -> Work.noiseOf(1, BLOB_BYTES)));
        Files.delete(journal().resolve("000001/0.blob"));
        runAndCrash((runtime, tasks) -> runtime.once("draw", () -> new byte[] {2}));

        run((runtime, tasks) ->
                assertThat(runtime.once("draw", () -> new byte[] {3})).containsExactly(2));
    }

    /** One task at a time, so that each result has a frame of its own. */
    private static void checkEveryResult(OffloadRuntime runtime, WorkTasks tasks) {
        assertThat(tasks.noise(1, BLOB_BYTES).join()).isEqualTo(Work.noiseOf(1, BLOB_BYTES));
        assertThat(tasks.square(tasks.square(2)).join()).isEqualTo(16);
        assertThat(tasks.echo("middle").join()).isEqualTo("middle");
        assertThat(tasks.echo("last").join()).isEqualTo("last");
    }

    /** The end of the frame that holds a string. Kryo marks a string's last character, so that one is left out. */
    private static int endOf(Path queue, String value) throws IOException {
        return QueueFile.frameWith(queue, value.substring(0, value.length() - 1))
                .lastByte();
    }
}
