package dev.offload.internal.store.log;

import dev.offload.internal.store.disk.Disk;
import dev.offload.internal.store.disk.Layout;
import dev.offload.internal.store.disk.Uninterrupted;
import dev.offload.internal.store.objects.BlobFile;
import dev.offload.internal.store.objects.BlobRef;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Writes a store's folder, in steps that each leave it whole if the process is killed. */
public final class FolderJournal implements Journal {
    private final Layout layout;
    private final @Nullable Path localDisk;
    private final Flusher flusher;
    private @Nullable LocalQueue localQueue;
    private int firstSegment;
    private int segment;
    private SegmentWriter writer;
    private long blobs;
    private @Nullable Throwable appendFailure;
    private boolean closed;

    public FolderJournal(Layout layout, @Nullable Path localDisk) throws IOException {
        this.localDisk = localDisk;
        this.layout = layout;
        Manifest manifest = Manifest.read(layout);
        firstSegment = manifest.first();
        segment = manifest.last();
        deleteDroppedSegments(); // a kill may have cut the last drop short
        if (Files.notExists(layout.manifest())) {
            createStore();
        }
        flusher = new Flusher(layout);
        writer = openNextSegment();
        flusher.start();
    }

    @Override
    public void append(byte[] frame, int length) {
        Frame.checkLength(frame, length);
        requireWritable();
        writer.makeRoomFor(length);
        try {
            writer.append(frame, length);
        } catch (RuntimeException | InternalError e) {
            appendFailure = e;
            throw Disk.writeFailure(layout.folder(), e);
        }
        flusher.onAppend();
    }

    @Override
    public BlobRef putBlob(List<byte[]> chunks) {
        requireWritable();
        BlobRef blob = BlobFile.write(layout, segment, blobs++, chunks);
        flusher.onBlob(blob);
        return blob;
    }

    @Override
    public void discardBlob(BlobRef blob) {
        requireWritable();
        flusher.onDiscard(blob);
    }

    @Override
    public void startSegment() {
        requireWritable();
        SegmentWriter previous = writer;
        LocalQueue previousQueue = localQueue;
        if (previousQueue != null) {
            flusher.flush();
        }
        writer = Uninterrupted.write(layout.folder(), this::openNextSegment);
        previous.close();
        if (previousQueue != null) {
            previousQueue.delete();
        }
    }

    @Override
    public void dropOlderSegments() {
        requireWritable();
        flusher.flush();
        try {
            Manifest.write(layout, segment, segment);
            firstSegment = segment;
            deleteDroppedSegments();
        } catch (IOException e) {
            throw Disk.writeFailure(layout.folder(), e);
        }
    }

    @Override
    public void forceSoon(Path file) {
        flusher.onFile(file);
    }

    @Override
    public void force() {
        flusher.flush();
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (flusher) {
                writer.close();
            }
            // Not if the last copy has failed: a resume on this node can still make it.
            if (localQueue != null) {
                localQueue.delete();
            }
        }
    }

    private void requireWritable() {
        if (closed) {
            throw new IllegalStateException("The journal in " + layout.folder() + " is closed.");
        }
        if (appendFailure != null) {
            throw Disk.writeFailure(layout.folder(), appendFailure);
        }
        flusher.throwIfFailed();
    }

    /** The manifest comes before any segment, so that segments without a manifest always mean damage. */
    private void createStore() throws IOException {
        Files.createDirectories(layout.folder());
        Disk.force(layout.folder().resolve(".."));
        Manifest.write(layout, firstSegment, segment);
    }

    /** A segment gets its number only once it has a count, so that a numbered folder without one means damage. */
    private SegmentWriter openNextSegment() throws IOException {
        Disk.requireRoom(layout.folder(), 0);
        int next = Manifest.read(layout).last() + 1;
        Path draft = Files.createDirectories(layout.draftSegment());
        FrameCount.create(Layout.countIn(draft));
        Disk.force(draft);
        Files.move(draft, layout.segment(next), StandardCopyOption.ATOMIC_MOVE);
        Manifest.write(layout, firstSegment, next);

        SegmentWriter opened = localDisk == null ? openInPlace(next) : openOn(localDisk, next);
        segment = next;
        return opened;
    }

    private SegmentWriter openInPlace(int next) throws IOException {
        SegmentWriter opened = new SegmentWriter(layout, next);
        flusher.onSegment(next);
        return opened;
    }

    private SegmentWriter openOn(Path disk, int next) throws IOException {
        Disk.requireRoom(disk, 0);
        LocalQueue queue = LocalQueue.create(layout, next, disk);
        try {
            SegmentWriter opened = new SegmentWriter(queue.local, next);
            flusher.onSegment(next, queue, opened);
            localQueue = queue;
            return opened;
        } catch (IOException | RuntimeException e) {
            queue.delete();
            throw e;
        }
    }

    private void deleteDroppedSegments() throws IOException {
        for (int found : layout.listSegments()) {
            if (found < firstSegment) {
                FileUtils.deleteDirectory(layout.segment(found).toFile());
            }
        }
    }
}
