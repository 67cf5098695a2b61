package dev.offload.internal.store;

import dev.offload.internal.store.disk.Disk;
import dev.offload.internal.store.disk.JournalException;
import dev.offload.internal.store.disk.Layout;
import dev.offload.internal.store.disk.Uninterrupted;
import dev.offload.internal.store.log.ChronicleSetup;
import dev.offload.internal.store.log.FolderCursor;
import dev.offload.internal.store.log.FolderJournal;
import dev.offload.internal.store.log.FrameCursor;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.store.log.LocalQueue;
import dev.offload.internal.store.objects.BlobFile;
import dev.offload.internal.store.objects.BlobRef;
import dev.offload.internal.store.objects.FolderNamedBlobs;
import dev.offload.internal.store.objects.NamedBlobs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A store in a folder, as {@code docs/internals/journal-format.md} describes. Only writing needs Chronicle and JVM
 * flags.
 */
public final class FolderStorage implements JournalStorage {
    private final Layout layout;

    private final @Nullable Path localDisk;

    public FolderStorage(Path folder) {
        this(folder, null);
    }

    /** With a {@code localDisk}, the live queue is kept there, and nothing in the folder is mapped. */
    public FolderStorage(Path folder, @Nullable Path localDisk) {
        layout = new Layout(folder);
        this.localDisk = localDisk;
    }

    /** For the next writer, before it reads: fetches what a killed one has left on this node's own disk. */
    public void salvage() {
        try {
            LocalQueue.salvage(layout);
        } catch (IOException e) {
            throw Disk.writeFailure(layout.folder(), e);
        }
    }

    @Override
    public FrameCursor cursor() {
        return new FolderCursor(layout);
    }

    @Override
    public boolean readBlob(BlobRef blob, Consumer<byte[]> chunks) {
        return BlobFile.read(layout, blob, chunks);
    }

    /** Where format 1 kept the stored copies of residents. */
    public NamedBlobs snapshots() {
        return new FolderNamedBlobs(layout.snapshots());
    }

    /** Files in which several hosts keep their checkpoints in step. */
    public NamedBlobs jointCheckpoint() {
        return new FolderNamedBlobs(layout.jointCheckpoint());
    }

    @Override
    public Journal openJournal() {
        if (!ChronicleSetup.hasJvmFlags()) {
            throw new JournalException("The journal in " + layout.folder()
                    + " cannot be written by this JVM. Start java with " + ChronicleSetup.JVM_FLAGS);
        }
        return Uninterrupted.write(layout.folder(), () -> {
            ChronicleSetup.load();
            return new FolderJournal(layout, localDisk);
        });
    }
}
