package dev.offload.internal.transport.mpi;

import dev.offload.internal.transport.link.Ring;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import org.jspecify.annotations.Nullable;

/** The host's one-sided copies between its rings and the rank's. One batch of chunks is in flight at a time. */
final class WindowTransfer {
    private static final int CHUNK_BYTES = 128 * 1024;

    private final Win window;
    private final Deque<Request> chunks = new ArrayDeque<>();
    private @Nullable Ring busyRing;
    private boolean putting;

    WindowTransfer(Win window) {
        this.window = window;
    }

    /** The ring that unfinished requests point into, if any. */
    @Nullable
    Ring busyRing() {
        return busyRing;
    }

    void startPut(Ring down, long from, long to) throws MPIException {
        start(down, from, to, true);
    }

    void startGet(Ring up, long from, long to) throws MPIException {
        start(up, from, to, false);
    }

    /** Whether the batch is now at its destination. With a dead rank that never happens, but this never blocks. */
    boolean test() throws MPIException {
        while (!chunks.isEmpty()) {
            if (!chunks.getFirst().test()) {
                return false;
            }
            chunks.removeFirst();
        }
        if (putting) {
            window.flush(Handshake.RANK_IN_WINDOW);
        }
        busyRing = null;
        return true;
    }

    private void start(Ring ring, long from, long to, boolean put) throws MPIException {
        busyRing = ring;
        putting = put;
        for (long position = from; position < to; ) {
            int length = Ring.contiguous(position, Math.min(CHUNK_BYTES, to - position));
            int offset = Ring.offsetOf(position);
            ByteBuffer local = ring.memory().slice(offset, length);
            int remote = (put ? Handshake.DOWN_OFFSET : Handshake.UP_OFFSET) + offset;
            chunks.add(
                    put
                            ? window.rPut(local, length, MPI.BYTE, Handshake.RANK_IN_WINDOW, remote, length, MPI.BYTE)
                            : window.rGet(local, length, MPI.BYTE, Handshake.RANK_IN_WINDOW, remote, length, MPI.BYTE));
            position += length;
        }
    }
}
