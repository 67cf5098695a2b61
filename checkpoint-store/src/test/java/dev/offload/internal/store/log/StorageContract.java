package dev.offload.internal.store.log;

import static dev.offload.internal.store.log.Frames.append;
import static dev.offload.internal.store.log.Frames.intact;
import static dev.offload.internal.store.log.Frames.randomBytes;
import static dev.offload.internal.store.log.Frames.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.offload.internal.store.JournalStorage;
import dev.offload.internal.store.objects.BlobRef;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What every store does. */
abstract class StorageContract {
    abstract JournalStorage store();

    @Test
    void startsEmpty() {
        assertThat(read(store())).isEqualTo(intact(0, 0));
    }

    @Test
    void keepsTheOrderAcrossSegmentsJournalsAndThreads() {
        try (Journal journal = store().openJournal()) {
            append(journal, 0, 10);
            journal.startSegment();
            journal.startSegment();
            CompletableFuture.runAsync(() -> append(journal, 10, 20)).join();
        }
        try (Journal journal = store().openJournal()) {
            append(journal, 20, 30);
            assertThat(read(store())).isEqualTo(intact(0, 30));
        }
    }

    @Test
    void takesFramesFromEmptyToTheLimit() {
        byte[] bytes = randomBytes(1, Journal.MAX_FRAME_BYTES + 1);
        List<Integer> lengths = new ArrayList<>();
        try (Journal journal = store().openJournal()) {
            for (int less = 0; less < 12; less++) {
                lengths.addAll(List.of(less, Journal.MAX_FRAME_BYTES - less));
            }
            lengths.forEach(length -> journal.append(bytes, length));
            assertThatIllegalArgumentException().isThrownBy(() -> journal.append(bytes, bytes.length));
        }
        List<Integer> found = new ArrayList<>();
        List<String> damage = store().read(frame -> {
            assertThat(frame.hasArray()).isTrue();
            assertThat(frame).isEqualTo(ByteBuffer.wrap(bytes, 0, frame.remaining()));
            found.add(frame.remaining());
        });
        assertThat(damage).isEmpty();
        assertThat(found).isEqualTo(lengths);
    }

    @Test
    void streamsABlobInBoundedChunks() {
        List<byte[]> chunks = List.of(randomBytes(1, 700_000), new byte[0], randomBytes(2, 5));
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        chunks.forEach(expected::writeBytes);
        try (Journal journal = store().openJournal()) {
            BlobRef blob = journal.putBlob(chunks);
            chunks.get(0)[0]++;

            ByteArrayOutputStream found = new ByteArrayOutputStream();
            assertThat(store().readBlob(blob, chunk -> {
                        assertThat(chunk.length).isBetween(1, 256 << 10);
                        found.writeBytes(chunk);
                    }))
                    .isTrue();
            assertThat(found.toByteArray()).isEqualTo(expected.toByteArray());
            assertThat(exists(journal.putBlob(List.of()))).isTrue();
        }
    }

    @Test
    void deletesADiscardedBlob() {
        Journal journal = store().openJournal();
        BlobRef discarded = journal.putBlob(List.of(new byte[10]));
        BlobRef kept = journal.putBlob(List.of(new byte[10]));
        journal.discardBlob(discarded);
        journal.close();

        assertThat(exists(discarded)).isFalse();
        assertThat(exists(kept)).isTrue();
    }

    @Test
    void dropsOlderSegmentsWithTheirBlobs() {
        try (Journal journal = store().openJournal()) {
            append(journal, 0, 10);
            BlobRef older = journal.putBlob(List.of(new byte[10]));
            journal.startSegment();
            append(journal, 10, 20);
            BlobRef newer = journal.putBlob(List.of(new byte[10]));
            journal.dropOlderSegments();
            append(journal, 20, 30);

            assertThat(read(store())).isEqualTo(intact(10, 30));
            assertThat(exists(older)).isFalse();
            assertThat(exists(newer)).isTrue();
        }
    }

    @Test
    void aCursorHandsOverOnlyWhatIsNewAcrossSegmentsAndJournals() {
        FrameCursor cursor = store().cursor();
        assertThat(read(cursor)).isEqualTo(intact(0, 0));
        try (Journal journal = store().openJournal()) {
            append(journal, 0, 10);
            journal.force();
            assertThat(read(cursor)).isEqualTo(intact(0, 10));
            assertThat(read(cursor)).isEqualTo(intact(0, 0));
            append(journal, 10, 2000);
            journal.startSegment();
            assertThat(read(cursor)).isEqualTo(intact(10, 2000));
            append(journal, 2000, 2010);
        }
        try (Journal journal = store().openJournal()) {
            append(journal, 2010, 2020);
        }

        assertThat(cursor.isStale()).isFalse();
        assertThat(read(cursor)).isEqualTo(intact(2000, 2020));
    }

    @Test
    void aCursorIsStaleOnceItsSegmentIsDropped() {
        FrameCursor cursor = store().cursor();
        try (Journal journal = store().openJournal()) {
            append(journal, 0, 10);
            journal.startSegment();
            assertThat(read(cursor)).isEqualTo(intact(0, 10));
            assertThat(cursor.isStale()).isFalse();
            journal.dropOlderSegments();
            assertThat(cursor.isStale()).isTrue();
        }
    }

    @Test
    void worksOnAnInterruptedThread() {
        Thread.currentThread().interrupt();
        try (Journal journal = store().openJournal()) {
            journal.startSegment();
            append(journal, 0, 60_000);
            BlobRef blob = journal.putBlob(List.of(new byte[10]));
            journal.dropOlderSegments();

            assertThat(exists(blob)).isTrue();
            assertThat(read(store())).isEqualTo(intact(0, 60_000));
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    boolean exists(BlobRef blob) {
        return store().readBlob(blob, chunk -> {});
    }
}
