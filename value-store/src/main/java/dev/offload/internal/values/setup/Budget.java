package dev.offload.internal.values.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.launch.Room;
import dev.offload.internal.values.blocks.Blocks;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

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
        long memory = memoryUnder(Path.of("/"));
        long budget = setting != DEFAULT
                ? Math.min(setting, size == 0 ? memory : size)
                : Math.min((long) (memory * SHARE_OF_MEMORY), room() / 2) / storesOnNode;
        return budget / Blocks.BYTES * Blocks.BYTES;
    }

    /** How much more /dev/shm can spare now. */
    public static long room() {
        return Math.max(0, Room.freeIn(Room.SHARED_MEMORY) - SPARE_BYTES);
    }

    /** The machine's, or less in a cgroup. The JDK reads only the innermost, and Slurm sets its limit further out. */
    static long memoryUnder(Path root) {
        long least = 0;
        for (String line : linesOf(root.resolve("proc/meminfo"))) {
            if (line.startsWith("MemTotal:")) {
                least = Long.parseLong(line.substring("MemTotal:".length(), line.lastIndexOf(' '))
                                .strip())
                        << 10;
            }
        }
        for (String line : linesOf(root.resolve("proc/self/cgroup"))) {
            String[] fields = line.split(":", 3);
            if (fields[1].isEmpty()) {
                least = Math.min(least, limitOf(root.resolve("sys/fs/cgroup"), fields[2], "memory.max"));
            } else if (List.of(fields[1].split(",", -1)).contains("memory")) {
                least = Math.min(
                        least, limitOf(root.resolve("sys/fs/cgroup/memory"), fields[2], "memory.limit_in_bytes"));
            }
        }
        return least;
    }

    private static long limitOf(Path mount, String group, String file) {
        long least = Long.MAX_VALUE;
        for (Path folder = mount.resolve(group.substring(1));
                folder != null && folder.startsWith(mount);
                folder = folder.getParent()) {
            for (String limit : linesOf(folder.resolve(file))) {
                least = limit.equals("max") ? least : Math.min(least, Long.parseLong(limit));
            }
        }
        return least;
    }

    private static List<String> linesOf(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException none) {
            return List.of();
        }
    }
}
