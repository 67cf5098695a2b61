package dev.offload.internal.store.log;

import static dev.offload.internal.store.log.Frames.append;
import static dev.offload.internal.store.log.Frames.intact;
import static dev.offload.internal.store.log.Frames.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.disk.Layout;
import dev.offload.internal.store.objects.BlobRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A store whose live queue is on a local disk. Each test ends with nothing on that disk. */
class SharedStorageTest {
    private Path temp;
    private Layout layout;
    private Path localDisk;
    private FolderStorage store;

    @BeforeEach
    void chooseFolders(@TempDir Path temp) throws IOException {
        this.temp = temp;
        layout = new Layout(temp.resolve("journal"));
        localDisk = Files.createDirectory(temp.resolve("local"));
        store = new FolderStorage(layout.folder(), localDisk);
    }

    @AfterEach
    void nothingIsLeftLocally() {
        assertThat(localDisk).isEmptyDirectory();
    }

    @Test
    void framesArriveByThemselvesAndAtOnceWhenForced() throws IOException {
        try (Journal journal = store.openJournal()) {
            append(journal, 0, 10);
            await().untilAsserted(() -> assertThat(read(store)).isEqualTo(intact(0, 10)));

            append(journal, 10, 20_000);
            journal.force();
            assertThat(read(store)).isEqualTo(intact(0, 20_000));
            assertThat(Files.readString(Path.of("/proc/self/maps")))
                    .contains(localDisk.toString())
                    .doesNotContain(layout.folder().toString());
            append(journal, 20_000, 20_010);
        }
        assertThat(read(store)).isEqualTo(intact(0, 20_010));
    }

    @Test
    void droppedSegmentsAndDiscardedBlobsGoOnlyAfterWhatReplacesThem() {
        try (Journal journal = store.openJournal()) {
            append(journal, 0, 10);
            journal.startSegment();
            assertThat(read(store)).isEqualTo(intact(0, 10));
            BlobRef blob = journal.putBlob(List.of(new byte[10]));
            append(journal, 10, 20);
            journal.dropOlderSegments();
            assertThat(read(store)).isEqualTo(intact(10, 20));
            assertThat(localDisk.toFile().list()).hasSize(1);

            append(journal, 20, 30);
            journal.discardBlob(blob);
            await().until(() -> !store.readBlob(blob, chunk -> {}));
            assertThat(read(store)).isEqualTo(intact(10, 30));
        }
    }

    @Test
    void aCopyInFlightIsNoDamageWhicheverOfItsPagesHaveArrived() throws IOException {
        int counted = leaveAsKilledWriter(100, 1000);
        byte[] whole = Files.readAllBytes(temp.resolve("whole"));
        SplittableRandom random = new SplittableRandom(1);

        for (int trial = 0; trial < 50; trial++) {
            byte[] arrived = Arrays.copyOf(whole, random.nextInt(counted, whole.length));
            int hole = random.nextInt(counted, arrived.length + 1);
            Arrays.fill(arrived, hole, Math.min(arrived.length, hole + 4096), (byte) 0);
            Files.write(layout.queue(1), arrived);

            Frames.Contents seen = read(store);
            assertThat(seen).isEqualTo(intact(0, Math.max(100, seen.numbers().size())));
        }

        store.salvage();
        assertThat(read(store)).as("on the same node").isEqualTo(intact(0, 1000));
    }

    @Test
    void aTailIsNotFetchedOnceTheRunHasGoneOnWithoutIt() throws IOException {
        leaveAsKilledWriter(100, 1000);
        try (Journal elsewhere = store.openJournal()) {
            append(elsewhere, 100, 110);
        }

        store.salvage();

        assertThat(read(store)).isEqualTo(intact(0, 110));
    }

    /** Returns the length of the copy. The file "whole" is the copy as it would have become. */
    private int leaveAsKilledWriter(int copied, int written) throws IOException {
        Path early = temp.resolve("early");
        Path local = temp.resolve("kept");
        try (Journal journal = store.openJournal()) {
            append(journal, 0, copied);
            journal.force();
            FileUtils.copyDirectory(layout.folder().toFile(), early.toFile());
            append(journal, copied, written);
            FileUtils.copyDirectory(localDisk.toFile(), local.toFile());
        }
        Files.copy(layout.queue(1), temp.resolve("whole"));
        FileUtils.copyDirectory(early.toFile(), layout.folder().toFile());
        FileUtils.copyDirectory(local.toFile(), localDisk.toFile());
        return (int) Files.size(layout.queue(1));
    }
}
