package dev.offload.internal.store.index;

import dev.offload.internal.store.disk.Disk;
import dev.offload.internal.store.disk.Uninterrupted;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;

/** An unlinked file that hands out mapped, zeroed pages. The kernel may write them out, unlike anonymous memory. */
final class ScratchFile implements AutoCloseable {
    static final int PAGE_BYTES = 1 << 20;
    /** Many pages share a mapping, because a process may have only so many. */
    private static final int MAPPING_BYTES = 64 * PAGE_BYTES;

    private final Path folder;
    private final RandomAccessFile file;
    private ByteBuffer mapping = ByteBuffer.allocate(0);
    private long allocatedBytes;

    ScratchFile(Path folder) {
        this.folder = folder;
        try {
            Path path = Files.createTempFile(Files.createDirectories(folder), "index", null);
            try {
                file = new RandomAccessFile(path.toFile(), "rw");
            } finally {
                Files.delete(path);
            }
        } catch (IOException e) {
            throw Disk.writeFailure(folder, e);
        }
    }

    ByteBuffer newPage() {
        try {
            Disk.allocate(folder, file, allocatedBytes, PAGE_BYTES);
        } catch (IOException e) {
            throw Disk.writeFailure(folder, e);
        }
        int at = (int) (allocatedBytes % MAPPING_BYTES);
        if (at == 0) {
            mapping = Uninterrupted.write(
                    folder, () -> file.getChannel().map(FileChannel.MapMode.READ_WRITE, allocatedBytes, MAPPING_BYTES));
        }
        allocatedBytes += PAGE_BYTES;
        return mapping.slice(at, PAGE_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** No page may be touched after this. */
    @Override
    public void close() {
        try (file) {
            // The mappings last until they are collected, and would keep the blocks that long.
            file.setLength(0);
        } catch (IOException e) {
            throw Disk.writeFailure(folder, e);
        }
    }
}
