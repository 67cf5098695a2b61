package dev.offload.internal.cli.doctor;

import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.common.launch.Room;
import dev.offload.internal.common.launch.TemporaryFolders;
import dev.offload.internal.transport.link.Ring;
import java.nio.file.Files;
import java.nio.file.Path;

/** The room in the temporary folder and in shared memory, on the node that runs this. */
final class RoomChecks {
    private RoomChecks() {}

    static Finding temporaryFolder() {
        Path folder = TemporaryFolders.best();
        long free = Room.freeIn(folder);
        return free < Room.LEAST_TEMPORARY_BYTES
                ? Check.TEMPORARY.failed(Room.describeFullTemporary(folder))
                : Check.TEMPORARY.ok(describe(folder, free));
    }

    static Finding sharedMemory() {
        long free = Files.isWritable(Room.SHARED_MEMORY) ? Room.freeIn(Room.SHARED_MEMORY) : 0;
        int cores = Runtime.getRuntime().availableProcessors();
        long windows = Math.max(0, free - Room.SHARED_BYTES_TO_SPARE) / (2L * Ring.TOTAL_BYTES);
        long members = free / Room.SHARED_BYTES_PER_PEER;
        String facts = describe(Room.SHARED_MEMORY, free);
        return members >= Math.max(2, cores)
                ? Check.SHARED_MEMORY.ok(facts)
                : Check.SHARED_MEMORY.note(facts + ", enough for " + Phrases.count(windows, "rank")
                        + " or " + Phrases.count(members, "member") + " of a gang. Others use TCP, which is slower."
                        + "\nMake it larger: in Docker, with --shm-size.");
    }

    private static String describe(Path folder, long free) {
        return folder + (free == Long.MAX_VALUE ? " has no stated limit" : " has " + Phrases.bytes(free) + " free");
    }
}
