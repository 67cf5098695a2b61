package dev.offload.internal.store.log;

import static dev.offload.internal.store.log.Frames.append;
import static dev.offload.internal.store.log.Frames.frame;
import static dev.offload.internal.store.log.Frames.intact;
import static dev.offload.internal.store.log.Frames.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.JournalStorage;
import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.store.disk.Layout;
import dev.offload.internal.store.objects.BlobRef;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptTailer;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderStorageTest extends StorageContract {
    private Layout layout;

    @BeforeEach
    void chooseAnAbsentFolder(@TempDir Path temp) {
        layout = new Layout(temp.resolve("journal"));
    }

    @Override
    JournalStorage store() {
        return new FolderStorage(layout.folder());
    }

    @Test
    void aChronicleTailerSeesTheSameFrames() {
        try (Journal journal = store().openJournal()) {
            append(journal, 0, 50_000);
        }
        List<ByteBuffer> tailed = new ArrayList<>();
        try (ChronicleQueue queue = SegmentWriter.queueIn(layout.segment(1)).build()) {
            ExcerptTailer tailer = queue.createTailer();
            boolean more = true;
            while (more) {
                more = tailer.readBytes(document -> tailed.add(
                        Frame.payload(ByteBuffer.wrap(document.toByteArray()).order(ByteOrder.LITTLE_ENDIAN), 0)));
            }
        }
        assertThat(tailed)
                .hasSize(50_000)
                .isEqualTo(read(store()).numbers().stream()
                        .map(number -> ByteBuffer.wrap(frame(number)))
                        .toList());
    }

    @Test
    void flushesWithoutBeingAsked() {
        try (Journal journal = store().openJournal()) {
            BlobRef blob = journal.putBlob(List.of(new byte[10]));
            journal.discardBlob(blob);
            await().untilAsserted(() -> assertThat(exists(blob)).isFalse());
        }
    }

    @Test
    void aFailureInTheBackgroundSurfacesAtTheNextAppend() throws IOException {
        Journal journal = store().openJournal();
        Files.createDirectories(layout.blob(1, 7).resolve("undeletable"));
        journal.discardBlob(new BlobRef(1, 7, 0, 0));

        await().untilAsserted(() -> assertThatThrownBy(() -> append(journal, 0, 1))
                .isInstanceOf(JournalException.class)
                .hasMessageContaining("7.blob"));
        assertThatThrownBy(journal::close).isInstanceOf(JournalException.class);
    }

    @Test
    void whatAKillLeavesWhileOpeningIsNoDamage() throws IOException {
        try (Journal journal = store().openJournal()) {
            append(journal, 0, 10);
        }
        FrameCount.create(Layout.countIn(Files.createDirectory(layout.segment(2))));
        Files.createFile(Layout.countIn(Files.createDirectory(layout.draftSegment())));
        Files.createFile(layout.draftManifest());
        assertThat(read(store())).isEqualTo(intact(0, 10));

        try (Journal journal = store().openJournal()) {
            append(journal, 10, 20);
        }
        assertThat(read(store())).isEqualTo(intact(0, 20));
    }

    @Test
    void whatAKillLeavesWhileDroppingIsNoDamage() throws IOException {
        try (Journal journal = store().openJournal()) {
            append(journal, 0, 10);
            journal.startSegment();
            append(journal, 10, 20);
        }
        Manifest.write(layout, 2, 2);
        Files.delete(layout.count(1));
        assertThat(read(store())).isEqualTo(intact(10, 20));

        store().openJournal().close();
        assertThat(layout.segment(1)).doesNotExist();
        assertThat(read(store())).isEqualTo(intact(10, 20));
    }

    @Test
    void aReaderFollowsADropThatOvertakesIt() {
        try (Journal journal = store().openJournal()) {
            append(journal, 0, 1);
            journal.startSegment();
            append(journal, 1, 2);

            List<Integer> numbers = new ArrayList<>();
            List<String> damage = store().read(frame -> {
                if (numbers.isEmpty()) {
                    journal.startSegment();
                    append(journal, 2, 3);
                    journal.dropOlderSegments();
                }
                numbers.add(frame.getInt());
            });
            assertThat(damage).isEmpty();
            assertThat(numbers).containsExactly(0, 2);
        }
    }

    @Test
    void framesWrittenBehindAReaderAreNoGap() {
        try (Journal journal = store().openJournal()) {
            append(journal, 0, 1);

            List<Integer> numbers = new ArrayList<>();
            List<String> damage = store().read(frame -> {
                if (numbers.isEmpty()) {
                    append(journal, 1, 30_000);
                }
                numbers.add(frame.getInt());
            });
            assertThat(new Frames.Contents(numbers, damage)).isEqualTo(intact(0, 30_000));
        }
    }

    @Test
    void namesAPathThatIsNoFolder() throws IOException {
        FileUtils.touch(layout.folder().toFile());

        assertThatThrownBy(() -> read(store()))
                .isInstanceOf(JournalException.class)
                .hasMessageContaining(layout.folder().toString());
        assertThatThrownBy(store()::openJournal)
                .isInstanceOf(JournalException.class)
                .hasMessageContaining(layout.folder().toString());
    }
}
