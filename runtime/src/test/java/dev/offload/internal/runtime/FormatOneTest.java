package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.offload.internal.runtime.folder.Disk;
import dev.offload.internal.runtime.journal.EntryFormat;
import dev.offload.internal.store.FolderStore;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every later version must resume this journal. If a test here fails, mend the product and leave the zip alone. */
class FormatOneTest extends WithRunFolder {
    private static final int KINDS_OF_RECORD = 17;

    @BeforeEach
    void unzipTheRun() throws IOException {
        Disk.createPrivateFolder(dir);
        try (ZipInputStream zip = new ZipInputStream(FormatOne.class.getResourceAsStream("format-1-journal.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                FileUtils.copyToFile(zip, dir.resolve(entry.getName()).toFile());
            }
        }
    }

    @Test
    void holdsEveryKindOfRecordAndABlob() {
        Set<Class<?>> kinds = new HashSet<>();

        List<String> damage = new FolderStore(journal())
                .read(frame -> EntryFormat.readFrame(frame, entry -> kinds.add(entry.getClass())));

        assertThat(damage).isEmpty();
        assertThat(kinds).hasSize(KINDS_OF_RECORD);
        assertThat(journalFiles(".blob")).hasSize(1);
    }

    @Test
    void isResumed() throws Exception {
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
