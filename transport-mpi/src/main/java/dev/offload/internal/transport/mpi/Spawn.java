package dev.offload.internal.transport.mpi;

import dev.offload.internal.common.nodes.NodeNames;
import dev.offload.internal.transport.RankStart;
import dev.offload.internal.transport.StartRequest;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.jspecify.annotations.Nullable;

/**
 * The start of a rank, or of all members of a gang, whose {@code COMM_WORLD} is then the gang. It takes two short calls of
 * MPI: one launches the processes, and one accepts them once they have said that they wait for that. An ordinary spawn
 * would block from the first to the second, and for good if a process died in between.
 */
final class Spawn {
    /** Tells a rank the name of the port that it connects to. */
    static final String PORT_VARIABLE = "OMPI_OFFLOAD_PORT";

    /** {@code index} is the rank's place among those of the spawn. */
    record Member(Spawn spawn, int index) implements RankStart {
        @Override
        public boolean cancelIfQueued() {
            return spawn.cancel();
        }
    }

    private final List<StartRequest> requests;
    private final List<MpiRankConnection> connections = new CopyOnWriteArrayList<>();

    private volatile boolean inCall;
    private volatile @Nullable String port;
    private boolean begun;
    private boolean cancelled;

    Spawn(List<StartRequest> requests) {
        this.requests = requests;
    }

    List<StartRequest> requests() {
        return requests;
    }

    /** Returns whether each rank now has its connection. */
    boolean add(MpiRankConnection connection) {
        connections.add(connection);
        return connections.size() == requests.size();
    }

    /** True if it had not begun, and now never will. */
    synchronized boolean cancel() {
        cancelled |= !begun;
        return cancelled;
    }

    synchronized boolean isCancelled() {
        return cancelled;
    }

    boolean isLaunched() {
        return port != null;
    }

    /** Whether MPI is launching or accepting the ranks. */
    boolean isInCall() {
        return inCall;
    }

    /** Whether its ranks can be accepted, or never can. */
    boolean isDue() {
        return isAbandoned() || connections.stream().allMatch(MpiRankConnection::waitsToConnect);
    }

    /** Returns false if there will be no ranks. */
    boolean launch() {
        if (!begin()) {
            fail("its start was called off");
            return false;
        }
        inCall = true;
        try {
            String opened = Intracomm.openPort();
            spawnWithoutWaiting(opened);
            port = opened;
            return true;
        } catch (MPIException e) {
            fail("its spawn failed: " + e.getMessage());
            return false;
        } finally {
            inCall = false;
        }
    }

    /** Once it is due. */
    void accept(MpiThread thread) {
        try {
            if (isAbandoned()) {
                // They would wait in MPI_Init for ever.
                fail("another member of its gang did not start");
            } else {
                Intercomm ranks = acceptAll();
                connections.forEach(connection -> connection.open(ranks, thread));
            }
            Intracomm.closePort(port);
        } catch (MPIException e) {
            fail("it could not connect: " + e.getMessage());
        }
    }

    private synchronized boolean begin() {
        begun = !cancelled;
        return begun;
    }

    private boolean isAbandoned() {
        return connections.stream().anyMatch(MpiRankConnection::isReleased);
    }

    private void fail(String reason) {
        connections.forEach(connection -> connection.fail(reason));
    }

    private Intercomm acceptAll() throws MPIException {
        inCall = true;
        try {
            Intercomm ranks = MPI.COMM_SELF.accept(port, 0);
            ranks.setErrhandler(MPI.ERRORS_RETURN);
            return ranks;
        } finally {
            inCall = false;
        }
    }

    private void spawnWithoutWaiting(String port) throws MPIException {
        int count = requests.size();
        String[] commands = new String[count];
        String[][] arguments = new String[count][];
        int[] ones = new int[count];
        Info[] places = new Info[count];
        for (int i = 0; i < count; i++) {
            StartRequest request = requests.get(i);
            commands[i] = "env";
            // MPI_Init would wait at the parent's port, even at the empty one that it is given here.
            arguments[i] = Stream.concat(
                            Stream.of("-u", "OMPI_PARENT_PORT", PORT_VARIABLE + "=" + port), request.command().stream())
                    .toArray(String[]::new);
            ones[i] = 1;
            places[i] = new Info();
            places[i].set("host", NodeNames.forOpenMpi(request.node()));
            places[i].set("ompi_non_mpi", "true");
        }
        try {
            MPI.COMM_SELF.spawnMultiple(commands, arguments, ones, places, 0, null);
        } finally {
            for (Info place : places) {
                place.free();
            }
        }
    }
}
