package dev.offload.internal.launcher.streams;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Copies a named pipe that a host writes. To learn when it has caught up, it sends a random marker through the pipe
 * itself: the end of the stream could be put off for ever by a child of the host's.
 */
final class PipePump {
    private static final int MARKER_BYTES = 16;

    private final byte[] marker = ByteBuffer.allocate(MARKER_BYTES)
            .putLong(ThreadLocalRandom.current().nextLong())
            .putLong(ThreadLocalRandom.current().nextLong())
            .array();
    private final Semaphore caughtUp = new Semaphore(0);
    /** Open at both ends, so that neither it nor the host waits to open it. */
    private final RandomAccessFile pipe;

    private final ByteSink target;
    private volatile boolean markerDue;
    private volatile boolean closing;

    /** The target must not throw. */
    PipePump(Path path, ByteSink target) throws IOException {
        pipe = new RandomAccessFile(path.toFile(), "rw");
        this.target = target;
    }

    /** The work of its thread, until it is closed. */
    void copy() throws IOException {
        byte[] buffer = new byte[64 * 1024];
        int length = 0;
        while (true) {
            length += pipe.read(buffer, length, buffer.length - length);
            boolean due = markerDue;
            int at = due ? indexOfMarker(buffer, length) : -1;
            // The start of the marker may be at the end. Then more is sure to come.
            int ready = at >= 0 ? at : due ? Math.max(0, length - MARKER_BYTES + 1) : length;
            target.accept(buffer, ready);
            int used = at >= 0 ? at + MARKER_BYTES : ready;
            length -= used;
            System.arraycopy(buffer, used, buffer, 0, length);
            if (at >= 0) {
                boolean last = closing;
                markerDue = false;
                caughtUp.release();
                if (last) {
                    return;
                }
                target.accept(buffer, length);
                length = 0;
            }
        }
    }

    /** Returns once the target has had all that was written before the call. */
    synchronized void catchUp() throws IOException {
        markerDue = true;
        pipe.write(marker);
        caughtUp.acquireUninterruptibly();
    }

    synchronized void close() throws IOException {
        closing = true;
        try (pipe) {
            catchUp();
        }
    }

    private int indexOfMarker(byte[] bytes, int length) {
        for (int at = 0; at + MARKER_BYTES <= length; at++) {
            if (bytes[at] == marker[0] && Arrays.equals(bytes, at, at + MARKER_BYTES, marker, 0, MARKER_BYTES)) {
                return at;
            }
        }
        return -1;
    }
}
