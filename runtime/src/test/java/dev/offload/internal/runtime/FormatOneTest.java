package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.offload.Task;
import dev.offload.internal.run.files.Disk;
import dev.offload.internal.run.journal.EntryReader;
import dev.offload.internal.store.FolderStorage;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every later version must resume these journals. If a test here fails, mend the product and leave the zips alone. */
class FormatOneTest extends WithRunFolder {
    private static final int KINDS_OF_FORMAT_ONE = 24;

    private void unzip(String name) throws IOException {
        Disk.createPrivateFolder(dir);
        try (ZipInputStream zip = new ZipInputStream(FormatOne.class.getResourceAsStream(name))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                FileUtils.copyToFile(zip, dir.resolve(entry.getName()).toFile());
            }
        }
    }

    @Test
    void theyHoldEveryKindOfRecordAndABlob() throws IOException {
        Set<Class<?>> kinds = new HashSet<>();
        for (String name : List.of("format-1-moves.zip", "format-1-data.zip", "format-1-journal.zip")) {
            FileUtils.deleteDirectory(dir.toFile());
            unzip(name);
            assertThat(new FolderStorage(journal())
                            .read(frame -> EntryReader.readFrame(frame, entry -> kinds.add(entry.getClass()))))
                    .isEmpty();
        }
        assertThat(kinds).hasSize(KINDS_OF_FORMAT_ONE);
        assertThat(journalFiles(".blob")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"format-1-data.zip", "format-1-moves.zip"})
    void residentsGangsAndChildrenAreResumed(String zip) throws Exception {
        unzip(zip);
        Probe.open("child done");
        Start resumed = run(settings().keepResults(true), (runtime, tasks) -> {
            FormatOneData.State state =
                    runtime.restore(FormatOneData.State.class).orElseThrow();
            assertThat(FormatOneData.steps(runtime, state)).containsExactly(3, 103);
            assertThat(Probe.events()).isEmpty();
            assertThat(state.field().read()).containsExactly(6, 106);
            assertThat(FormatOneData.unfinished(runtime).stream()
                            .<Object>map(Task::join)
                            .map(String::valueOf))
                    .containsExactly("42.0", "[[1, 2], [3]]", "[7 [0, 20, 40], 7 [10, 30]]");
        });
        assertThat(resumed.ran()).containsExactly("child done");
    }

    @Test
    void callsWhoseKeysHaveChangedAreAnsweredAndKeepTheirSeedsInEveryLaterStart() throws Exception {
        unzip("format-1-keys.zip");
        List.of("member 0", "member 1", "child done").forEach(Probe::open);
        long seedOfGang = new SplittableRandom(17).nextLong();
        Main main = (runtime, tasks) -> {
            assertThat(FormatOneKeys.finished(runtime))
                    .hasToString(
                            "[constant, keys, map, path, set, shared, transient, values, dependant, {four=4, one=2,"
                                    + " three=3, two=2}, [3.0, 3.0], [4.0, 2.0], [6.0, 6.0], 6764836397866521095]");
            assertThat(FormatOneKeys.unfinished(runtime).stream().<Object>map(Task::join))
                    .containsExactly(List.of(seedOfGang, seedOfGang), "child");
            tasks.echo(Set.of("a", "new", "call")).join();
        };

        assertThat(run(settings().ranks(4).keepResults(true).strictResume(true), main)
                        .ran())
                .containsExactlyInAnyOrder("member 0", "member 1", "child done", "echo");
        assertThat(run(settings().strictResume(true), main).ran()).isEmpty();
    }

    @Test
    void plainTasksAreResumed() throws Exception {
        unzip("format-1-journal.zip");
        List<Double> offsets = List.of(12.5, 800.0);

        Start resumed = run(settings().keepResults(true).strictResume(true), (runtime, tasks) -> {
            assertThat(runtime.restore(FormatOne.Shot.class)).contains(new FormatOne.Shot(0, "start", List.of()));
            assertThat(FormatOne.survey(runtime, temp.resolve("report.txt"), 0))
                    .containsExactly(
                            42L,
                            3.0 * FormatOne.BLOB_VALUES,
                            new FormatOne.Shot(2, "north", offsets),
                            new FormatOne.Shot(1, "north", offsets),
                            "no such trace after 2 attempts",
                            "ignored");
            assertThat(FormatOneTasks.on(runtime).migrate().join()).isEqualTo("half migrated, attempt 2");
        });

        // The report was written to a temporary folder that is long gone.
        assertThat(resumed.ran()).containsExactly("writeReport");
        assertThat(resumed.warnings()).singleElement(STRING).contains("report.txt is missing");
    }
}
