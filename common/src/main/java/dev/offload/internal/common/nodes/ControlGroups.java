package dev.offload.internal.common.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The limits of this process's cgroup and of those around it. The JDK reads only the innermost, and Slurm sets its own further out. */
public record ControlGroups(Path root) {
    public static final ControlGroups OF_PROCESS = new ControlGroups(Path.of("/"));

    /** The machine's, or less. */
    public long memoryBytes() {
        for (String line : linesOf(root.resolve("proc/meminfo"))) {
            if (line.startsWith("MemTotal:")) {
                return Math.min(
                        mostMemoryBytes(),
                        Long.parseLong(line.substring("MemTotal:".length(), line.lastIndexOf(' '))
                                        .strip())
                                << 10);
            }
        }
        return 0;
    }

    /** The limit alone, which may be far more than the machine has. */
    public long mostMemoryBytes() {
        long least = Long.MAX_VALUE;
        for (Path group : groups("memory")) {
            least = Math.min(
                    least,
                    Math.min(
                            numberIn(group.resolve("memory.max"), 0),
                            numberIn(group.resolve("memory.limit_in_bytes"), 0)));
        }
        return least;
    }

    /** How many cores its quota of time amounts to, rounded up. */
    public int mostCores() {
        double least = Integer.MAX_VALUE;
        for (Path group : groups("cpu")) {
            least = Math.min(
                    least, quotient(numberIn(group.resolve("cpu.max"), 0), numberIn(group.resolve("cpu.max"), 1)));
            least = Math.min(
                    least,
                    quotient(
                            numberIn(group.resolve("cpu.cfs_quota_us"), 0),
                            numberIn(group.resolve("cpu.cfs_period_us"), 0)));
        }
        return (int) Math.ceil(least);
    }

    /** Empty for a file that is not there. Not through a channel, which fails on a thread that was interrupted. */
    static List<String> linesOf(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException none) {
            return List.of();
        }
    }

    /** In version 2 a line names no controller. */
    private List<Path> groups(String controller) {
        List<Path> groups = new ArrayList<>();
        for (String line : linesOf(root.resolve("proc/self/cgroup"))) {
            String[] fields = line.split(":", 3);
            if (fields[1].isEmpty() || List.of(fields[1].split(",", -1)).contains(controller)) {
                Path mount = root.resolve("sys/fs/cgroup").resolve(fields[1].isEmpty() ? "" : controller);
                for (Path group = mount.resolve(fields[2].substring(1));
                        group != null && group.startsWith(mount);
                        group = group.getParent()) {
                    groups.add(group);
                }
            }
        }
        return groups;
    }

    private static double quotient(long quota, long period) {
        return quota == Long.MAX_VALUE ? Double.MAX_VALUE : (double) quota / period;
    }

    /** The largest long for no limit, which is written as "max" or -1. */
    private static long numberIn(Path file, int word) {
        List<String> lines = linesOf(file);
        String text = lines.isEmpty() ? "max" : lines.get(0).split(" ", -1)[word];
        return text.equals("max") || text.startsWith("-") ? Long.MAX_VALUE : Long.parseLong(text);
    }
}
