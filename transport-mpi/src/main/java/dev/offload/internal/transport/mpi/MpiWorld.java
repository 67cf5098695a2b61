package dev.offload.internal.transport.mpi;

import dev.offload.MpiCall;
import dev.offload.internal.transport.HostMpi;
import dev.offload.internal.transport.SpawnTurns;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** {@code MPI_COMM_WORLD}, which holds the hosts and no rank, so that no rank's death can break it. */
final class MpiWorld implements HostMpi {
    /** MPI_ERR_PROC_FAILED, which the bindings have no name for. */
    private static final int PROCESS_FAILED = 75;

    @Override
    public Class<?> communicatorType() {
        return Intracomm.class;
    }

    @Override
    public <R extends @Nullable Object> R lend(MpiCall<Object, R> call) throws Exception {
        Runnable giveBack = MpiThread.shared().borrow();
        try {
            MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
            return call.call(MPI.COMM_WORLD);
        } finally {
            giveBack.run();
        }
    }

    @Override
    public void broadcast(byte[] bytes) throws Exception {
        lend(unused -> {
            MPI.COMM_WORLD.bcast(bytes, bytes.length, MPI.BYTE, 0);
            return bytes;
        });
    }

    @Override
    public void setDelivering(boolean delivering) {
        MpiThread.shared().setDelivering(delivering);
    }

    @Override
    public void setTurns(SpawnTurns turns) {
        MpiThread.shared().setTurns(turns);
    }

    @Override
    public boolean reportsADeath(Throwable thrown) {
        return thrown instanceof MPIException error && error.getErrorClass() == PROCESS_FAILED;
    }

    /** Any call that finds nothing moves what is waiting to be sent. */
    static void makeProgress() {
        try {
            MPI.COMM_SELF.iProbe(0, Handshake.TAG);
        } catch (MPIException e) {
            // Whoever waits for the data gets an error of its own.
        }
    }
}
