package dev.offload.internal.transport.mpi;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.transport.link.Ring;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import org.jspecify.annotations.Nullable;

/**
 * The host's one-sided copies between its rings and the rank's. One batch of chunks is in flight at a time.
 *
 * <p>Open MPI repeats a contiguous call to a dead rank for ever, and leaks over a gigabyte a second. Any other call
 * returns the error. So each call here names at least two chunks, the last one first.
 */
final class WindowTransfer {
    private static final int CHUNK_BYTES = 128 * 1024;
    /** A byte of a ring's header that holds nothing, for a batch of one chunk. */
    private static final Chunk SPARE = new Chunk(Ring.HEADER_BYTES - 1, 1);

    private record Chunk(int offset, int length) {}

    private final Win window;
    private @Nullable Request batch;
    private @Nullable Ring busyRing;
    private boolean putting;

    WindowTransfer(Win window) {
        this.window = window;
    }

    /**
     * Opens the window for copies. The first one-sided calls block to set the peer up, so they are made here, where the
     * watchdog expects that. They use the buffer's first two bytes.
     */
    static WindowTransfer open(Win window, ByteBuffer buffer) throws MPIException {
        window.lockAll(MPI.MODE_NOCHECK);
        Datatype type = backwards(List.of(new Chunk(0, 1), new Chunk(1, 1)));
        try {
            window.put(buffer, 1, type, Handshake.RANK_IN_WINDOW, Handshake.WINDOW_BYTES, 1, type);
            window.flush(Handshake.RANK_IN_WINDOW);
            window.get(buffer, 1, type, Handshake.RANK_IN_WINDOW, Handshake.WINDOW_BYTES, 1, type);
            window.flush(Handshake.RANK_IN_WINDOW);
        } finally {
            type.free();
        }
        return new WindowTransfer(window);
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
        if (!requireNonNull(batch).test()) {
            return false;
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
        Datatype type = backwards(chunksOf(from, to));
        try {
            batch = put
                    ? window.rPut(ring.memory(), 1, type, Handshake.RANK_IN_WINDOW, Handshake.DOWN_OFFSET, 1, type)
                    : window.rGet(ring.memory(), 1, type, Handshake.RANK_IN_WINDOW, Handshake.UP_OFFSET, 1, type);
        } finally {
            type.free();
        }
    }

    private static List<Chunk> chunksOf(long from, long to) {
        List<Chunk> chunks = new ArrayList<>();
        for (long position = from; position < to; ) {
            int length = Ring.contiguous(position, Math.min(CHUNK_BYTES, to - position));
            chunks.add(new Chunk(Ring.offsetOf(position), length));
            position += length;
        }
        return chunks.size() == 1 ? List.of(SPARE, chunks.get(0)) : chunks;
    }

    private static Datatype backwards(List<Chunk> chunks) throws MPIException {
        int count = chunks.size();
        int[] offsets = new int[count];
        int[] lengths = new int[count];
        for (int i = 0; i < count; i++) {
            offsets[count - 1 - i] = chunks.get(i).offset();
            lengths[count - 1 - i] = chunks.get(i).length();
        }
        Datatype type = Datatype.createIndexed(lengths, offsets, MPI.BYTE);
        type.commit();
        return type;
    }
}
