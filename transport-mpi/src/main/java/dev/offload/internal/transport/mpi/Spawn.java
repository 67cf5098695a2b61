package dev.offload.internal.transport.mpi;

import dev.offload.internal.transport.RankStart;
import dev.offload.internal.transport.StartRequest;
import java.util.List;
import mpi.Info;
import mpi.Intercomm;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/** One call of MPI that starts a rank, or all members of a gang, whose {@code COMM_WORLD} is then the gang. */
final class Spawn {
    /** {@code index} is the rank's place among those of the spawn. */
    record Member(Spawn spawn, int index) implements RankStart {
        @Override
        public boolean cancelIfQueued() {
            return spawn.cancel();
        }
    }

    private final List<StartRequest> requests;
    private @Nullable Intercomm ranks;
    private @Nullable MPIException failure;
    private boolean begun;
    private boolean cancelled;

    Spawn(List<StartRequest> requests) {
        this.requests = requests;
    }

    StartRequest request(int index) {
        return requests.get(index);
    }

    /** True if it had not begun, and now never will. */
    synchronized boolean cancel() {
        cancelled |= !begun;
        return cancelled;
    }

    synchronized boolean isCancelled() {
        return cancelled;
    }

    synchronized boolean begin() {
        begun = !cancelled;
        return begun;
    }

    /** The first call blocks, for a few tenths of a second. */
    Intercomm ranks() throws MPIException {
        if (failure != null) {
            throw failure;
        }
        try {
            ranks = ranks != null ? ranks : start();
            return ranks;
        } catch (MPIException e) {
            failure = e;
            throw e;
        }
    }

    private Intercomm start() throws MPIException {
        int count = requests.size();
        String[] commands = new String[count];
        String[][] arguments = new String[count][];
        int[] ones = new int[count];
        Info[] places = new Info[count];
        for (int i = 0; i < count; i++) {
            StartRequest request = requests.get(i);
            commands[i] = request.command().get(0);
            arguments[i] = request.command().stream().skip(1).toArray(String[]::new);
            ones[i] = 1;
            places[i] = new Info();
            places[i].set("host", request.node().substring(request.node().indexOf('@') + 1));
        }
        try {
            Intercomm started = count == 1
                    ? MPI.COMM_SELF.spawn(commands[0], arguments[0], 1, places[0], 0, null)
                    : MPI.COMM_SELF.spawnMultiple(commands, arguments, ones, places, 0, null);
            started.setErrhandler(MPI.ERRORS_RETURN);
            return started;
        } finally {
            for (Info place : places) {
                place.free();
            }
        }
    }
}
