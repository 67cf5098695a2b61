package dev.offload.internal.transport.mpi;

import dev.offload.internal.transport.link.Ring;
import java.nio.ByteBuffer;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;

/**
 * What the host and a new rank agree on, in order: the rank names its number and its node; the host chooses the transport; unless that is two-sided, they merge
 * and make a window; if that is shared, the host takes its pages and chooses again, two-sided if it could not; the rank says that it is ready.
 */
final class Handshake {
    /** The other side's rank in an intercommunicator. */
    static final int PEER = 0;
    /** The rank's place in the merged communicator, after the host. */
    static final int RANK_IN_WINDOW = 1;

    static final int TAG = 1;
    static final int STREAM_TAG = 2;
    static final int MOST_NAME_BYTES = 256;

    /** A window holds the ring down to the rank, then the ring up from it. */
    static final int WINDOW_BYTES = 2 * Ring.TOTAL_BYTES;

    static final int DOWN_OFFSET = 0;
    static final int UP_OFFSET = Ring.TOTAL_BYTES;
    /** The size of a side's part of a window, when the rings are in the other's. */
    static final int TOKEN_PART_BYTES = 64;

    private Handshake() {}

    static void initMpi() throws MPIException {
        MPI.InitThread(new String[0], MPI.THREAD_SERIALIZED);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
    }

    static Intracomm merge(Intercomm peer, boolean isRank) throws MPIException {
        Intracomm pair = peer.merge(isRank);
        pair.setErrhandler(MPI.ERRORS_RETURN);
        return pair;
    }

    /** A window over memory of this process's own. */
    static Win expose(ByteBuffer memory, Intracomm pair) throws MPIException {
        Win window = new Win(memory, memory.capacity(), 1, MPI.INFO_NULL, pair);
        window.setErrhandler(MPI.ERRORS_RETURN);
        return window;
    }

    static Ring ringAt(ByteBuffer window, int offset) {
        return new Ring(window.slice(offset, Ring.TOTAL_BYTES));
    }
}
