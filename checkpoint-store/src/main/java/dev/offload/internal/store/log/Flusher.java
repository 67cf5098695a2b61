package dev.offload.internal.store.log;

import dev.offload.internal.store.disk.Disk;
import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.store.disk.Layout;
import dev.offload.internal.store.objects.BlobRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Forces what is new in a journal to disk once a second, on a thread of its own. It then copies the queue forward, if that is on
 * a local disk, so that no frame arrives before its blob; and last, deletes the discarded blobs.
 */
final class Flusher implements AutoCloseable {
    private static final long PERIOD_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record Batch(
            List<Path> toForce,
            List<Path> toDelete,
            @Nullable LocalQueue queue,
            LocalQueue.Mark toCopy) {}

    private final Layout layout;
    private final Thread thread = new Thread(this::flushPeriodically, "offload-journal-flusher");
    /** Held while the disk works. The lock on {@code this} guards the lists, and is never held that long. */
    private final Object flushing = new Object();

    private final Set<Path> unforced = new LinkedHashSet<>();
    private final List<Path> discarded = new ArrayList<>();
    private List<Path> appendedFiles = List.of();
    private @Nullable LocalQueue localQueue;
    private Supplier<LocalQueue.Mark> written = () -> new LocalQueue.Mark(0, 0);
    private volatile boolean appended;
    private volatile boolean closed;
    private volatile @Nullable Throwable death;
    private volatile @Nullable JournalException failure;

    Flusher(Layout layout) {
        this.layout = layout;
    }

    void start() {
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((same, thrown) -> death = thrown);
        thread.start();
    }

    synchronized void onSegment(int segment) {
        unforced.addAll(appendedFiles);
        appendedFiles = List.of(layout.queue(segment), layout.count(segment));
        unforced.add(layout.segment(segment));
    }

    /** For a segment whose queue is on a local disk, once the one before it has been flushed. */
    synchronized void onSegment(int segment, LocalQueue queue, SegmentWriter writer) {
        localQueue = queue;
        written = writer::written;
        unforced.add(layout.segment(segment));
    }

    void onAppend() {
        appended = true;
    }

    synchronized void onBlob(BlobRef blob) {
        unforced.add(layout.blob(blob.segment(), blob.number()));
        unforced.add(layout.segment(blob.segment()));
    }

    synchronized void onFile(Path file) {
        unforced.add(file);
        unforced.add(file.resolveSibling("."));
    }

    synchronized void onDiscard(BlobRef blob) {
        discarded.add(layout.blob(blob.segment(), blob.number()));
    }

    /** A failure is for good: after a failed force, the kernel may have dropped the pages and call them clean. */
    void throwIfFailed() {
        Throwable cause = failure != null ? failure : death;
        if (cause != null) {
            throw new JournalException(String.valueOf(cause.getMessage()), cause);
        }
    }

    void flush() {
        tryFlush();
        throwIfFailed();
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        flush();
    }

    private void flushPeriodically() {
        while (!closed) {
            LockSupport.parkNanos(PERIOD_NANOS);
            Thread.interrupted(); // or else a stray interrupt would turn the pause into a spin
            tryFlush();
        }
    }

    private void tryFlush() {
        synchronized (flushing) {
            if (failure != null) {
                return;
            }
            Batch batch = takeBatch();
            try {
                for (Path path : batch.toForce()) {
                    forceIfPresent(path);
                }
                if (batch.queue() != null) {
                    batch.queue().copyUpTo(batch.toCopy());
                }
                for (Path blob : batch.toDelete()) {
                    Files.deleteIfExists(blob);
                }
            } catch (IOException | RuntimeException e) {
                failure = Disk.writeFailure(layout.folder(), e);
            }
        }
    }

    private synchronized Batch takeBatch() {
        if (appended) {
            appended = false;
            unforced.addAll(appendedFiles);
        }
        Batch batch = new Batch(List.copyOf(unforced), List.copyOf(discarded), localQueue, written.get());
        unforced.clear();
        discarded.clear();
        return batch;
    }

    private static void forceIfPresent(Path path) throws IOException {
        try {
            Disk.force(path);
        } catch (NoSuchFileException gone) {
            // That is damage for a reader to find, and no reason to stop a healthy run.
        }
    }
}
