package dev.offload.internal.common.launch;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Bytes that wait for their turn: in memory while they are few, and beyond that in an unnamed file. */
final class Spool extends OutputStream {
    private static final int MEMORY_BYTES = 64 * 1024;

    private final ByteArrayOutputStream newest = new ByteArrayOutputStream();
    private @Nullable RandomAccessFile oldest;
    private long size;

    long size() {
        return size;
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        newest.write(bytes, offset, length);
        size += length;
        if (newest.size() > MEMORY_BYTES) {
            if (oldest == null) {
                Path file = Files.createTempFile(TemporaryFolders.best(), "offload-output-", null);
                oldest = new RandomAccessFile(file.toFile(), "rw");
                Files.delete(file);
            }
            oldest.write(newest.toByteArray());
            newest.reset();
        }
    }

    /** Writes the first {@code count} bytes, and forgets all. */
    void moveTo(OutputStream target, long count) throws IOException {
        long left = count;
        try (RandomAccessFile file = oldest) {
            if (file != null) {
                byte[] buffer = new byte[MEMORY_BYTES];
                file.seek(0);
                for (int read; (read = file.read(buffer, 0, (int) Math.min(left, buffer.length))) > 0; left -= read) {
                    target.write(buffer, 0, read);
                }
            }
            target.write(newest.toByteArray(), 0, (int) left);
        } finally {
            oldest = null;
            newest.reset();
            size = 0;
        }
    }
}
