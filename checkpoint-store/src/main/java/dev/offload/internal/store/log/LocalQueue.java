package dev.offload.internal.store.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.security.auth.module.UnixSystem;
import dev.offload.internal.store.disk.Layout;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/**
 * A segment's live queue and count on a local disk, for a store on a shared file system, where Chronicle cannot map
 * them. The queue only grows, so copying it forward is appending to the segment's own file.
 */
public final class LocalQueue {
    /** How far a queue has been written: so many whole frames lie within so many bytes. */
    record Mark(long frames, long bytes) {}

    private static final String PREFIX = "offload-queue-";
    private static final int COPY_BYTES = 256 << 10;

    /** The layout of a store that has only this segment. */
    final Layout local;

    private final Layout shared;
    private final int segment;
    private Mark copied = new Mark(0, 0);

    private LocalQueue(Layout shared, int segment, Path folder) {
        this.shared = shared;
        this.segment = segment;
        local = new Layout(folder);
    }

    static LocalQueue create(Layout shared, int segment, Path localDisk) throws IOException {
        LocalQueue queue =
                new LocalQueue(shared, segment, Files.createTempDirectory(localDisk.toAbsolutePath(), PREFIX));
        try {
            Files.writeString(
                    shared.localQueuePointer(segment), queue.local.folder().toString());
            // Made now, so that forcing the segment's folder makes its name durable.
            Files.createFile(shared.queue(segment));
            Files.createDirectory(queue.local.segment(segment));
            FrameCount.create(queue.local.count(segment));
            return queue;
        } catch (IOException e) {
            queue.delete();
            throw e;
        }
    }

    /**
     * Finishes the copy for a writer that was killed on this node, and removes its queue. If a later segment has been
     * written elsewhere meanwhile, the run has gone on without that tail, and must not get it now.
     */
    public static void salvage(Layout shared) throws IOException {
        List<Integer> segments = shared.listSegments();
        for (int segment : segments) {
            Optional<LocalQueue> left = leftFor(shared, segment);
            if (left.isPresent()) {
                if (segment == segments.get(segments.size() - 1)) {
                    left.get().copyTheRest();
                }
                left.get().delete();
            }
        }
    }

    /** The count follows the frames, so a reader never expects one that is still on its way. */
    void copyUpTo(Mark mark) throws IOException {
        if (mark.frames() <= copied.frames()) {
            return;
        }
        try (InputStream from = new FileInputStream(local.queue(segment).toFile());
                RandomAccessFile to = new RandomAccessFile(shared.queue(segment).toFile(), "rw")) {
            from.skipNBytes(copied.bytes());
            to.seek(copied.bytes());
            byte[] buffer = new byte[COPY_BYTES];
            for (long left = mark.bytes() - copied.bytes(); left > 0; left -= COPY_BYTES) {
                int length = (int) Math.min(left, COPY_BYTES);
                IOUtils.readFully(from, buffer, 0, length);
                to.write(buffer, 0, length);
            }
            to.getFD().sync();
        }
        FrameCount.overwrite(shared.count(segment), mark.frames());
        copied = mark;
    }

    void delete() {
        FileUtils.deleteQuietly(local.folder().toFile());
        FileUtils.deleteQuietly(shared.localQueuePointer(segment).toFile());
    }

    private static Optional<LocalQueue> leftFor(Layout shared, int segment) throws IOException {
        Path pointer = shared.localQueuePointer(segment);
        String name = Files.exists(pointer) ? new String(Files.readAllBytes(pointer), UTF_8) : "";
        if (!name.matches("/[^\\x00]*" + PREFIX + "\\d+")) {
            return Optional.empty();
        }
        // On another node, anybody could have made a folder of that name.
        Path folder = Path.of(name);
        boolean ours = Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                && Files.getAttribute(folder, "unix:uid", LinkOption.NOFOLLOW_LINKS)
                        .equals((int) new UnixSystem().getUid());
        return ours ? Optional.of(new LocalQueue(shared, segment, folder)) : Optional.empty();
    }

    private void copyTheRest() throws IOException {
        if (Files.notExists(local.queue(segment)) || Files.notExists(shared.queue(segment))) {
            return;
        }
        // What the copy has beyond its count was in flight, and may have holes.
        long counted = FrameCount.read(shared.count(segment)).orElse(0);
        Mark written = copied;
        try (FrameScanner scanner = new FrameScanner(local.queue(segment), 0)) {
            // A power cut may have left gaps, since nothing here was forced.
            while (scanner.next() && scanner.sequence() == written.frames()) {
                written = new Mark(written.frames() + 1, scanner.endOffset());
                if (written.frames() <= counted) {
                    copied = written;
                }
            }
        }
        copyUpTo(written);
    }
}
