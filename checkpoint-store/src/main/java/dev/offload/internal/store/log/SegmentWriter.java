package dev.offload.internal.store.log;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.store.disk.Disk;
import dev.offload.internal.store.disk.Layout;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.SyncMode;
import net.openhft.chronicle.queue.ChronicleQueue;
import net.openhft.chronicle.queue.ExcerptAppender;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueueBuilder;
import net.openhft.chronicle.wire.DocumentContext;
import org.apache.commons.io.IOUtils;

/** Appends frames to one segment's Chronicle Queue, a document for each, and counts them. */
final class SegmentWriter implements AutoCloseable {
    /** A document may take a quarter of a block. */
    private static final int BLOCK_BYTES = 5 * Journal.MAX_FRAME_BYTES;

    private static final int GROWTH_BYTES = 1 << 20;
    /** Covers the headers, and the 32 KiB index that Chronicle may put after any document. */
    private static final int SLACK_BYTES = 128 << 10;

    private final Path folder;
    private final Frame frame = new Frame();
    private final FrameCount count;
    private final ChronicleQueue queue;
    private final ExcerptAppender appender;
    private final RandomAccessFile queueFile;
    private long frames;
    private long writtenBytes;
    private long allocatedBytes;
    private volatile LocalQueue.Mark written = new LocalQueue.Mark(0, 0);

    SegmentWriter(Layout layout, int segment) throws IOException {
        folder = layout.segment(segment);
        count = new FrameCount(layout.count(segment));
        queue = queueIn(folder).build();
        try {
            appender = queue.createAppender();
            appender.singleThreadedCheckDisabled(true);
            writtenBytes = createQueueFile(appender);
            allocatedBytes = writtenBytes;
            queueFile = new RandomAccessFile(layout.queue(segment).toFile(), "rw");
        } catch (IOException | RuntimeException e) {
            queue.close();
            throw e;
        }
    }

    static SingleChronicleQueueBuilder queueIn(Path folder) {
        return SingleChronicleQueueBuilder.binary(folder)
                .rollCycle(RollCycles.FAST_DAILY)
                .timeProvider(() -> 0) // so that it never rolls
                .blockSize(BLOCK_BYTES)
                .syncMode(SyncMode.NONE);
    }

    /** Writes no frame, so a failure here leaves the segment fit for another try. */
    void makeRoomFor(int length) {
        if (writtenBytes + length + SLACK_BYTES > allocatedBytes) {
            int growth = GROWTH_BYTES + length;
            try {
                Disk.allocate(folder, queueFile, allocatedBytes, growth);
            } catch (IOException e) {
                throw Disk.writeFailure(folder, e);
            }
            allocatedBytes += growth;
        }
    }

    void append(byte[] payload, int length) {
        // An exception in here commits a partial document, which fails its CRC and is not counted.
        try (DocumentContext document = appender.writingDocument()) {
            Bytes<?> bytes = requireNonNull(document.wire()).bytes();
            bytes.write(frame.encodeHeader(payload, length, frames, bytes.writePosition()));
            bytes.write(payload, 0, length);
            writtenBytes = bytes.writePosition();
        }
        count.set(++frames);
        written = new LocalQueue.Mark(frames, writtenBytes);
    }

    /** For any thread. */
    LocalQueue.Mark written() {
        return written;
    }

    @Override
    public void close() {
        queue.close();
        IOUtils.closeQuietly(queueFile);
    }

    /** Chronicle makes the file for the first document. Returns where that document will start. */
    private static long createQueueFile(ExcerptAppender appender) {
        try (DocumentContext document = appender.writingDocument()) {
            document.rollbackOnClose();
            return requireNonNull(document.wire()).bytes().writePosition();
        }
    }
}
