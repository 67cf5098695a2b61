package dev.offload.benchmarks;

import dev.offload.benchmarks.loops.Loops;
import dev.offload.benchmarks.loops.Orders;
import java.nio.ByteBuffer;
import mpi.Comm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/** The floor: a ping-pong and a window put between two processes of plain mpiexec, with no runtime. */
public final class BareMpi {
    private static final int ORIGIN = 0;
    private static final int TARGET = 1;
    private static final int TAG = 0;
    private static final int LAST_OFFSET = Loops.LARGE_BYTES - Long.BYTES;
    private static final byte PING = 1;
    private static final byte STOP = 0;

    private final ByteBuffer small = MPI.newByteBuffer(Long.BYTES);
    private final ByteBuffer large = MPI.newByteBuffer(Loops.LARGE_BYTES);
    private final Win window;

    private BareMpi() throws MPIException {
        // Memory that MPI allocates lets it choose its fastest path, which on one node is a plain copy.
        window = new Win(
                Loops.LARGE_BYTES, 1, MPI.INFO_NULL, MPI.COMM_WORLD, MPI.newByteBuffer(Long.BYTES), Win.FLAVOR_PRIVATE);
    }

    /** Takes the number of nodes that the two processes should be on. */
    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        requireNodes(Integer.parseInt(args[0]));
        BareMpi bare = new BareMpi();
        if (MPI.COMM_WORLD.getRank() == ORIGIN) {
            bare.lead();
        } else {
            bare.echo();
        }
        bare.window.free();
        MPI.Finalize();
    }

    /** Misplaced processes would give the figures of shared memory for those of a network. */
    private static void requireNodes(int expected) throws MPIException {
        int onThisNode =
                MPI.COMM_WORLD.splitType(Comm.TYPE_SHARED, 0, MPI.INFO_NULL).getSize();
        int nodes = MPI.COMM_WORLD.getSize() / onThisNode;
        if (nodes != expected) {
            System.err.println("mpiexec used " + nodes + " of " + expected + " nodes");
            MPI.COMM_WORLD.abort(1);
        }
    }

    private void lead() throws Exception {
        window.lockAll(0);
        Orders.serve(MPI.getLibVersion().split(",", -1)[0], (loop, count, iterations) -> switch (loop) {
            case "workers" -> trips(1);
            case "trips" -> trips(count);
            case "arguments" -> puts(count);
            default -> throw new IllegalArgumentException("bare MPI has no loop '" + loop + "'");
        });
        window.unlockAll();
        MPI.COMM_WORLD.send(small.put(0, STOP), Long.BYTES, MPI.BYTE, TARGET, TAG);
    }

    /** Waiting in a receive also makes the progress that a put over TCP needs. */
    private void echo() throws MPIException {
        while (true) {
            MPI.COMM_WORLD.recv(small, Long.BYTES, MPI.BYTE, ORIGIN, TAG);
            if (small.get(0) == STOP) {
                return;
            }
            MPI.COMM_WORLD.send(small, Long.BYTES, MPI.BYTE, ORIGIN, TAG);
        }
    }

    private long trips(long count) throws MPIException {
        small.put(0, PING);
        long start = System.nanoTime();
        for (long i = 0; i < count; i++) {
            MPI.COMM_WORLD.send(small, Long.BYTES, MPI.BYTE, TARGET, TAG);
            MPI.COMM_WORLD.recv(small, Long.BYTES, MPI.BYTE, TARGET, TAG);
        }
        return System.nanoTime() - start;
    }

    /** Timed to the end of the flush, when the data is at the target. */
    private long puts(long count) throws MPIException {
        long nanos = 0;
        for (long i = 0; i < count; i++) {
            long mark = large.getLong(0) + 1;
            for (int offset = 0; offset <= LAST_OFFSET; offset += Long.BYTES) {
                large.putLong(offset, mark);
            }
            long start = System.nanoTime();
            window.put(large, Loops.LARGE_BYTES, MPI.BYTE, TARGET, 0, Loops.LARGE_BYTES, MPI.BYTE);
            window.flush(TARGET);
            nanos += System.nanoTime() - start;
            window.get(small, Long.BYTES, MPI.BYTE, TARGET, LAST_OFFSET, Long.BYTES, MPI.BYTE);
            window.flush(TARGET);
            if (small.getLong(0) != mark) {
                throw new IllegalStateException("the window holds " + small.getLong(0) + ", not " + mark);
            }
        }
        return nanos;
    }
}
