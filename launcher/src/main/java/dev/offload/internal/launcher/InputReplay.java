package dev.offload.internal.launcher;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.apache.commons.io.IOUtils;

/** Keeps what the program has been given of standard input, so that a {@code main} that starts again reads it all again. */
final class InputReplay implements AutoCloseable {
    private final InputStream source;
    private final RandomAccessFile spool;

    InputReplay(InputStream source, Path file) throws IOException {
        this.source = source;
        spool = new RandomAccessFile(file.toFile(), "rw");
    }

    void feed(OutputStream mpiexec) {
        Thread feeder = new Thread(() -> copyTo(mpiexec), "offload-input");
        feeder.setDaemon(true);
        feeder.start();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(spool);
    }

    private void copyTo(OutputStream mpiexec) {
        byte[] buffer = new byte[64 * 1024];
        try (mpiexec) {
            long position = 0;
            for (int count = readAt(position, buffer); count >= 0; count = readAt(position, buffer)) {
                mpiexec.write(buffer, 0, count);
                mpiexec.flush();
                position += count;
            }
        } catch (IOException launchIsOver) {
            // The next launch has a feeder of its own.
        }
    }

    private int readAt(long position, byte[] buffer) throws IOException {
        int count = readSpool(position, buffer);
        if (count >= 0) {
            return count;
        }
        // An earlier launch's feeder may be waiting here too, and what it gets belongs in the spool.
        synchronized (source) {
            count = readSpool(position, buffer);
            if (count < 0) {
                count = source.read(buffer);
                append(buffer, Math.max(0, count));
            }
            return count;
        }
    }

    private synchronized int readSpool(long position, byte[] buffer) throws IOException {
        spool.seek(position);
        return spool.read(buffer);
    }

    private synchronized void append(byte[] bytes, int count) throws IOException {
        spool.seek(spool.length());
        spool.write(bytes, 0, count);
    }
}
