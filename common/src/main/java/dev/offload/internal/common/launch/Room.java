package dev.offload.internal.common.launch;

import java.io.File;
import java.nio.file.Path;

/** How much a run needs in shared memory and in the temporary folder. Open MPI maps sparse files in both, and crashes if they fill. */
public final class Room {
    public static final Path SHARED_MEMORY = Path.of("/dev/shm");

    /** What Open MPI's own shared-memory transport may come to use, for each process of a job on a node. */
    public static final long SHARED_BYTES_PER_PEER = 16 << 20;

    /** What the ranks' windows leave to gangs, and to the node's other programs. */
    public static final long SHARED_BYTES_TO_SPARE = 8 << 20;

    /** With less than this in the temporary folder, no launch is tried. */
    public static final long LEAST_TEMPORARY_BYTES = 4 << 20;

    private Room() {}

    /** A file system that does not tell its size counts as endless, and a missing folder as full. */
    public static long freeIn(Path folder) {
        File file = folder.toFile();
        return file.getTotalSpace() == 0 && file.isDirectory() ? Long.MAX_VALUE : file.getUsableSpace();
    }

    public static String describeFullTemporary(Path folder) {
        return "the temporary folder " + folder + " has run out of room: a run needs " + (LEAST_TEMPORARY_BYTES >> 20)
                + " MiB there, besides its tasks' scratch files. Make room, or name another folder in TMPDIR.";
    }
}
