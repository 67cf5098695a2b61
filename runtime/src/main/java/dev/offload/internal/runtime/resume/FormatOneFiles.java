package dev.offload.internal.runtime.resume;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.runtime.stored.InlineLimits;
import dev.offload.internal.store.FolderStorage;
import dev.offload.internal.store.JournalFiles;
import dev.offload.internal.store.objects.BlobRef;
import dev.offload.internal.store.objects.NamedBlobs;
import dev.offload.internal.store.objects.ValueFolder;
import dev.offload.internal.values.ValueRef;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Makes values of the blobs and snapshots in which format 1 kept large results and residents. Each gets a second name
 * among the values' files, so that nothing else need know of it. Safe for many threads.
 */
public final class FormatOneFiles {
    private static final int SEGMENT_SHIFT = 40;

    private final Set<String> snapshots = ConcurrentHashMap.newKeySet();
    private final ValueFolder folder;
    private final JournalFiles files;
    private final NamedBlobs snapshotFiles;
    private final Set<String> kept;

    /** {@code kept} are the snapshots that the checkpoint names. */
    FormatOneFiles(ValueFolder folder, Set<String> kept) {
        Path journal = requireNonNull(folder.path().getParent());
        this.folder = folder;
        this.kept = kept;
        files = new JournalFiles(journal);
        snapshotFiles = new FolderStorage(journal).snapshots();
        snapshots.addAll(snapshotFiles.list());
    }

    public boolean hasSnapshots() {
        return !snapshots.isEmpty();
    }

    public void deleteSnapshots() {
        snapshots.forEach(this::delete);
    }

    public void deleteUnkeptSnapshots() {
        snapshots.stream().filter(name -> !kept.contains(name)).forEach(this::delete);
    }

    /** For a version whose writer runs again. */
    void delete(String snapshot) {
        if (snapshots.remove(snapshot)) {
            snapshotFiles.delete(snapshot);
        }
    }

    /** Null if it has no file of its length. Its bytes are checked when they are read. */
    @Nullable
    ValueBytes adopt(BlobRef blob) {
        long id = Long.MIN_VALUE | ((long) blob.segment() << SEGMENT_SHIFT) | blob.number();
        Path file = files.fileOf(blob);
        return file.toFile().length() == blob.length()
                ? link(file, ValueRef.ofCrc32c(id, blob.length(), blob.crc()))
                : null;
    }

    /** Null if it is missing or damaged. */
    @Nullable
    ValueBytes adopt(String snapshot) {
        CRC32C crc = new CRC32C();
        AtomicLong length = new AtomicLong();
        List<byte[]> small = new ArrayList<>();
        boolean intact = snapshots.contains(snapshot)
                && snapshotFiles.read(snapshot, chunk -> {
                    crc.update(chunk);
                    if (length.addAndGet(chunk.length) <= InlineLimits.VERSION_BYTES) {
                        small.add(chunk);
                    }
                });
        if (!intact || length.get() <= InlineLimits.VERSION_BYTES) {
            return intact ? ValueBytes.inline(Payload.of(small), 0) : null;
        }
        long id = Long.MIN_VALUE | PastFiles.hash(snapshot);
        return link(files.fileOfSnapshot(snapshot), ValueRef.ofCrc32c(id, length.get(), (int) crc.getValue()));
    }

    private @Nullable ValueBytes link(Path file, ValueRef value) {
        return folder.adopt(file, value.id())
                ? ValueBytes.inStore(value.id(), value.length(), 0, value.checksum())
                : null;
    }
}
