package dev.offload.internal.transport.mpi;

import dev.offload.internal.common.launch.Room;
import dev.offload.internal.common.openmpi.OpenMpi;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Keeps MPI out of shared memory where there is too little of it. */
final class SharedMemory {
    /** It runs on the member's node, because the host cannot see that node's room. A user's choice of transports stays. */
    private static final String UNLESS_SHORT = """
        read -r blocks bytes < <(stat -fc "%a %S" "${OMPI_MCA_btl_sm_backing_directory:-/dev/shm}" 2>/dev/null)
        ((blocks * bytes >= $1)) || [[ $OMPI_MCA_btl != "$2" ]] || export OMPI_MCA_btl=$3
        shift 3
        exec "$@"
        """;

    private SharedMemory() {}

    /** The command of a gang's member, which has the members on its node talk over TCP if it must. */
    static List<String> guardMember(List<String> command, long membersOnNode) {
        String needed = String.valueOf(membersOnNode * Room.SHARED_BYTES_PER_PEER);
        return membersOnNode == 1
                ? command
                : Stream.concat(
                                Stream.of(
                                        "bash",
                                        "-c",
                                        UNLESS_SHORT,
                                        "offload-member",
                                        needed,
                                        OpenMpi.USUAL_TRANSPORTS,
                                        OpenMpi.TRANSPORTS_WITHOUT_SHARED_MEMORY),
                                command.stream())
                        .toList();
    }

    /** Asked first, because Open MPI writes to a window's first page while it makes it. */
    static boolean hasRoomForWindow() {
        String named = System.getenv("OMPI_MCA_osc_sm_backing_directory");
        Path folder = named == null ? Room.SHARED_MEMORY : Path.of(named);
        return Room.freeIn(folder) >= Handshake.WINDOW_BYTES + Room.SHARED_BYTES_TO_SPARE;
    }
}
