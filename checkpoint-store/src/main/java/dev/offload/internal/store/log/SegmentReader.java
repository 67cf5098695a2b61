package dev.offload.internal.store.log;

import dev.offload.internal.store.disk.Layout;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Reads one segment, a stretch at a time, and tells from its sequence numbers and its count which frames are lost. */
final class SegmentReader {
    final int segment;

    private final Layout layout;
    private final Path queue;
    /** The losses before the last frame that was handed over. */
    private final List<String> gaps = new ArrayList<>();

    private long expected;
    private long lastStartOffset;
    private long lastEndOffset;
    private int lastCrc;

    SegmentReader(Layout layout, int segment) {
        this.layout = layout;
        this.segment = segment;
        queue = layout.queue(segment);
    }

    /** Hands over the frames that follow those of the last call. Returns one phrase for each damage in the segment. */
    List<String> readOn(Consumer<ByteBuffer> frames) throws IOException {
        if (!Files.isDirectory(layout.segment(segment))) {
            return List.of(layout.segment(segment) + " is missing");
        }
        List<String> damage = new ArrayList<>();
        // Read before the queue: a frame is counted after it is written, so the scan must find all of these.
        OptionalLong count = FrameCount.read(layout.count(segment));
        if (count.isEmpty()) {
            damage.add(layout.count(segment) + " is missing or damaged");
        }
        scan(frames, count.orElse(Long.MAX_VALUE));
        damage.addAll(gaps);
        if (count.orElse(0) > expected) {
            damage.add(lossUpTo(count.getAsLong()));
        }
        return damage;
    }

    boolean hasHandedOver() {
        return expected > 0;
    }

    boolean stillHasLastFrame() throws IOException {
        try (FrameScanner scanner = new FrameScanner(queue, lastStartOffset)) {
            return scanner.next() && scanner.startOffset() == lastStartOffset && scanner.crc() == lastCrc;
        } catch (FileNotFoundException gone) {
            return false;
        }
    }

    private void scan(Consumer<ByteBuffer> frames, long count) throws IOException {
        if (Files.notExists(queue)) {
            return; // whether it held frames is for the count to say
        }
        try (FrameScanner scanner = new FrameScanner(queue, lastEndOffset)) {
            while (advance(scanner)) {
                if (expected >= count && scanner.sequence() > expected) {
                    return; // a write that was on its way to the disk, whose pages arrive in any order
                }
                if (scanner.sequence() > expected) {
                    gaps.add(lossUpTo(scanner.sequence()));
                    expected = scanner.sequence();
                }
                frames.accept(scanner.payload());
                expected++;
                lastStartOffset = scanner.startOffset();
                lastEndOffset = scanner.endOffset();
                lastCrc = scanner.crc();
            }
        } catch (FileNotFoundException e) {
            // Unless a live writer has just dropped the segment.
            if (!Files.notExists(queue)) {
                throw e;
            }
        }
    }

    /** A gap may be frames that a live writer added behind the scan, so it counts only once it has been read twice. */
    private boolean advance(FrameScanner scanner) throws IOException {
        long seen = -1;
        boolean found = scanner.next();
        while (found && scanner.sequence() > expected && scanner.sequence() != seen) {
            seen = scanner.sequence();
            found = scanner.retry();
        }
        return found;
    }

    private String lossUpTo(long sequence) {
        return queue + " has lost "
                + (sequence == expected + 1 ? "frame " + expected : "frames " + expected + " to " + (sequence - 1));
    }
}
