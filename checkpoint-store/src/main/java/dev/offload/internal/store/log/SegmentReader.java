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

/** Reads one segment, and tells from its sequence numbers and its count which frames are lost. */
public final class SegmentReader {
    private final Path queue;
    private final List<String> damage = new ArrayList<>();
    private long expected;

    private SegmentReader(Path queue) {
        this.queue = queue;
    }

    /** Returns one phrase for each damage found. */
    public static List<String> read(Layout layout, int segment, Consumer<ByteBuffer> frames) throws IOException {
        if (!Files.isDirectory(layout.segment(segment))) {
            return List.of(layout.segment(segment) + " is missing");
        }
        return new SegmentReader(layout.queue(segment)).read(layout.count(segment), frames);
    }

    private List<String> read(Path countFile, Consumer<ByteBuffer> frames) throws IOException {
        // Read before the queue: a frame is counted after it is written, so the scan must find all of these.
        OptionalLong count = FrameCount.read(countFile);
        if (count.isEmpty()) {
            damage.add(countFile + " is missing or damaged");
        }
        scan(frames, count.orElse(Long.MAX_VALUE));
        skipTo(count.orElse(0));
        return damage;
    }

    private void scan(Consumer<ByteBuffer> frames, long count) throws IOException {
        if (Files.notExists(queue)) {
            return; // whether it held frames is for the count to say
        }
        try (FrameScanner scanner = new FrameScanner(queue)) {
            while (advance(scanner)) {
                if (expected >= count && scanner.sequence() > expected) {
                    return; // a write that was on its way to the disk, whose pages arrive in any order
                }
                skipTo(scanner.sequence());
                frames.accept(scanner.payload());
                expected++;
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

    private void skipTo(long sequence) {
        if (sequence > expected) {
            damage.add(queue + " has lost "
                    + (sequence == expected + 1
                            ? "frame " + expected
                            : "frames " + expected + " to " + (sequence - 1)));
            expected = sequence;
        }
    }
}
