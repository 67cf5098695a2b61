package dev.offload.internal.launcher.streams;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/**
 * Keeps what the program has been given of standard input, so that a {@code main} that starts again reads it all again.
 * It reads no further ahead of the program than a pipe holds.
 */
public final class InputReplay implements AutoCloseable {
    private final InputStream source;
    private final RandomAccessFile spool;
    private final Path pipe;
    private final Consumer<IOException> onFailure;
    private volatile boolean closed;

    /** {@code onFailure} is told that the file cannot be used. The program must not take that for the input's end. */
    public InputReplay(InputStream source, Path file, Path pipe, Consumer<IOException> onFailure) throws IOException {
        this.source = source;
        this.pipe = pipe;
        this.onFailure = onFailure;
        spool = new RandomAccessFile(file.toFile(), "rw");
    }

    public void beginLaunch() {
        Thread feeder = new Thread(this::feed, "offload-input");
        feeder.setDaemon(true);
        feeder.start();
    }

    /** Frees a feeder whose host never came to open the pipe. */
    public void endLaunch() throws IOException {
        if (Files.exists(pipe)) {
            new RandomAccessFile(pipe.toFile(), "rw").close();
        }
    }

    @Override
    public void close() {
        closed = true;
        IOUtils.closeQuietly(spool);
    }

    private void feed() {
        byte[] buffer = new byte[64 * 1024];
        try (OutputStream host = Files.newOutputStream(pipe, StandardOpenOption.WRITE)) {
            long position = 0;
            for (int count; (count = readOrFail(position, buffer)) >= 0; position += count) {
                host.write(buffer, 0, count);
            }
        } catch (IOException launchIsOver) {
            // The next launch has a feeder of its own.
        }
    }

    private int readOrFail(long position, byte[] buffer) {
        try {
            return readAt(position, buffer);
        } catch (IOException e) {
            if (!closed) {
                onFailure.accept(e);
            }
            return -1;
        }
    }

    private int readSource(byte[] buffer) {
        try {
            return source.read(buffer);
        } catch (IOException notForReading) {
            // As nohup leaves it.
            return -1;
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
                count = readSource(buffer);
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
