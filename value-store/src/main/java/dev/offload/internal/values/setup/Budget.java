package dev.offload.internal.values.setup;

import dev.offload.internal.common.launch.Room;
import dev.offload.internal.common.nodes.ControlGroups;
import dev.offload.internal.values.blocks.Blocks;
import java.nio.file.Files;

/** How much shared memory a store may take. */
public final class Budget {
    public static final long DEFAULT = -1;

    private static final double SHARE_OF_MEMORY = 0.3;

    /** Open MPI's files there are sparse, and it crashes if they cannot grow. */
    private static final long SPARE_BYTES = Room.SHARED_BYTES_PER_PEER + Room.SHARED_BYTES_TO_SPARE;

    private Budget() {}

    /** By default, the lesser of 30% of the memory and half the room. Never more than /dev/shm holds. */
    public static long of(long setting, int storesOnNode) {
        long size = Files.isWritable(Room.SHARED_MEMORY)
                ? Room.SHARED_MEMORY.toFile().getTotalSpace()
                : -1;
        if (size < 0) {
            return 0;
        }
        long memory = ControlGroups.OF_PROCESS.memoryBytes();
        long budget = setting != DEFAULT
                ? Math.min(setting, size == 0 ? memory : size)
                : Math.min((long) (memory * SHARE_OF_MEMORY), room() / 2) / storesOnNode;
        return budget / Blocks.BYTES * Blocks.BYTES;
    }

    /** How much more /dev/shm can spare now. */
    public static long room() {
        return Math.max(0, Room.freeIn(Room.SHARED_MEMORY) - SPARE_BYTES);
    }
}
