package dev.offload.internal.store.log;

import static dev.offload.internal.store.log.Frames.append;
import static dev.offload.internal.store.log.Frames.frame;
import static dev.offload.internal.store.log.Frames.range;
import static dev.offload.internal.store.log.Frames.read;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Harms a store of three segments with four frames each. */
class DamageTest {
    private static final int PER_SEGMENT = 4;
    private static final int FRAMES = 3 * PER_SEGMENT;

    private Layout layout;
    private JournalStorage store;
    /** The first segment's queue file, without the zeros at its end. */
    private byte[] queue;

    private final int[] starts = new int[PER_SEGMENT];
    private final int[] ends = new int[PER_SEGMENT];

    @BeforeEach
    void writeTheStore(@TempDir Path folder) throws IOException {
        layout = new Layout(folder);
        store = new FolderStorage(folder);
        for (int first = 0; first < FRAMES; first += PER_SEGMENT) {
            try (Journal journal = store.openJournal()) {
                append(journal, first, first + PER_SEGMENT);
            }
        }
        byte[] file = Files.readAllBytes(layout.queue(1));
        String text = new String(file, ISO_8859_1);
        int at = text.indexOf("\u00f7OFL");
        for (int number = 0; number < PER_SEGMENT; number++) {
            starts[number] = at;
            ends[number] = at + Frame.HEADER_BYTES + frame(number).length;
            at = text.indexOf("\u00f7OFL", ends[number]);
        }
        queue = Arrays.copyOf(file, ends[PER_SEGMENT - 1] + 8);
        // Scanning megabytes of zeros for each of many offsets would be slow.
        for (int segment = 1; segment <= 3; segment++) {
            Files.write(layout.queue(segment), Arrays.copyOf(Files.readAllBytes(layout.queue(segment)), 70_000));
        }
    }

    @Test
    void aFlippedByteCostsOnlyItsFrame() throws IOException {
        for (int offset : offsetsToHarm()) {
            Files.write(layout.queue(1), flipped(queue, offset));
            assertLoses(number -> number < PER_SEGMENT && starts[number] <= offset && offset < ends[number]);
        }
    }

    @Test
    void aTruncationCostsOnlyTheFramesAfterIt() throws IOException {
        for (int offset : offsetsToHarm()) {
            Files.write(layout.queue(1), Arrays.copyOf(queue, offset));
            assertLoses(number -> number < PER_SEGMENT && offset < ends[number]);
        }
    }

    @Test
    void aTornFrameThatWasNeverCountedIsNoDamage() throws IOException {
        Files.write(layout.queue(1), flipped(queue, ends[3] - 1));
        new FrameCount(layout.count(1)).set(3);

        assertThat(read(store).numbers()).hasSize(FRAMES - 1).doesNotContain(3);
        assertThat(read(store).damage()).isEmpty();
    }

    @Test
    void aCopyOfAFrameInsideADamagedOneIsNotTakenForAFrame() throws IOException {
        byte[] copy = Arrays.copyOfRange(queue, starts[0], ends[PER_SEGMENT - 1]);
        try (Journal journal = store.openJournal()) {
            journal.append(copy, copy.length);
        }
        Files.write(layout.queue(4), flipped(Files.readAllBytes(layout.queue(4)), starts[0]));

        assertThat(read(store))
                .isEqualTo(new Frames.Contents(range(0, FRAMES), List.of(layout.queue(4) + " has lost frame 0")));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aMissingQueueFileOrSegmentIsNoticed(int segment) throws IOException {
        IntPredicate inSegment = number -> number / PER_SEGMENT + 1 == segment;
        Files.delete(layout.queue(segment));
        assertLoses(inSegment);

        FileUtils.deleteDirectory(layout.segment(segment).toFile());
        assertLoses(inSegment);

        store.openJournal().close();
        assertLoses(inSegment);
    }

    @Test
    void harmToTheSmallFilesLosesNoFrame() throws IOException {
        for (Path file : List.of(layout.manifest(), layout.count(2))) {
            Frames.Contents expected = new Frames.Contents(range(0, FRAMES), List.of(file + " is missing or damaged"));
            byte[] intact = Files.readAllBytes(file);
            List<byte[]> harmed = new ArrayList<>(List.of(new byte[intact.length]));
            for (int offset = 0; offset < intact.length; offset++) {
                harmed.addAll(List.of(flipped(intact, offset), Arrays.copyOf(intact, offset)));
            }
            for (byte[] bytes : harmed) {
                Files.write(file, bytes);
                assertThat(read(store)).isEqualTo(expected);
            }
            Files.delete(file);
            assertThat(read(store)).isEqualTo(expected);
            Files.write(file, intact);
        }
    }

    @Test
    void theNextJournalRepairsTheManifest() throws IOException {
        Files.write(layout.manifest(), new byte[3]);
        store.openJournal().close();

        assertLoses(number -> false);
    }

    @Test
    void aHarmedBlobIsRefused() throws IOException {
        byte[] bytes = Frames.randomBytes(1, 300_000);
        BlobRef blob;
        try (Journal journal = store.openJournal()) {
            blob = journal.putBlob(List.of(bytes));
        }
        Path file = layout.blob(blob.segment(), blob.number());
        for (int offset : List.of(0, 1000, 256 << 10, bytes.length - 1)) {
            for (byte[] harmed : List.of(flipped(bytes, offset), Arrays.copyOf(bytes, offset))) {
                Files.write(file, harmed);
                assertThat(store.readBlob(blob, chunk -> {})).isFalse();
            }
        }
    }

    @Test
    void aNewerManifestIsRefusedByName() throws IOException {
        ByteBuffer manifest =
                ByteBuffer.wrap(Files.readAllBytes(layout.manifest())).order(ByteOrder.LITTLE_ENDIAN);
        manifest.putInt(4, 3).putInt(16, crc(manifest.array(), 0, 16));
        Files.write(layout.manifest(), manifest.array());

        assertThatThrownBy(() -> read(store))
                .isInstanceOf(JournalException.class)
                .hasMessageContainingAll("format 3", "format 2");
        assertThatThrownBy(store::openJournal)
                .isInstanceOf(JournalException.class)
                .hasMessageContainingAll("format 3", "format 2");
    }

    @Test
    void aNewerFrameIsRefusedByName() throws IOException {
        ByteBuffer.wrap(queue)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(starts[0] + 8, 3)
                .putInt(starts[0] + 4, crc(queue, starts[0] + 8, ends[0]));
        Files.write(layout.queue(1), queue);

        assertThatThrownBy(() -> read(store))
                .isInstanceOf(JournalException.class)
                .hasMessageContainingAll("format 3", "format 2");
    }

    /** Some offsets in Chronicle's own header, and every one from just before the first frame. */
    private int[] offsetsToHarm() {
        return IntStream.range(0, queue.length)
                .filter(offset -> offset % 4099 == 0 || offset >= starts[0] - 8)
                .toArray();
    }

    private void assertLoses(IntPredicate lost) {
        List<Integer> kept =
                IntStream.range(0, FRAMES).filter(lost.negate()).boxed().toList();
        Frames.Contents contents = read(store);
        assertThat(contents.numbers()).isEqualTo(kept);
        assertThat(contents.damage()).hasSize(kept.size() == FRAMES ? 0 : 1);
    }

    private static byte[] flipped(byte[] bytes, int offset) {
        byte[] copy = bytes.clone();
        copy[offset] ^= (byte) (1 << (offset % 7));
        return copy;
    }

    private static int crc(byte[] bytes, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, from, to - from);
        return (int) crc.getValue();
    }
}
