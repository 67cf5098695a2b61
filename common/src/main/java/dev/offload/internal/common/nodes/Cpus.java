package dev.offload.internal.common.nodes;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The CPUs that a process may use, by the kernel's numbers. */
public final class Cpus {
    private static final String ALLOWED = "Cpus_allowed_list:";

    private Cpus() {}

    /** Those of one NUMA node follow each other, as do the threads of one core. So neighbours in the list share memory. */
    public static List<Integer> allowedTo(long pid, Path root) {
        List<Integer> cpus = new ArrayList<>();
        for (String line : ControlGroups.linesOf(root.resolve("proc/" + pid + "/status"))) {
            if (line.startsWith(ALLOWED)) {
                cpus.addAll(parse(line.substring(ALLOWED.length())));
            }
        }
        Map<Integer, Integer> numaNodes = new HashMap<>();
        for (int node : listIn(root.resolve("sys/devices/system/node/online"))) {
            listIn(root.resolve("sys/devices/system/node/node" + node + "/cpulist"))
                    .forEach(cpu -> numaNodes.put(cpu, node));
        }
        Map<Integer, Integer> firstThreads = new HashMap<>();
        for (int cpu : cpus) {
            List<Integer> siblings =
                    listIn(root.resolve("sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list"));
            firstThreads.put(cpu, siblings.isEmpty() ? cpu : siblings.get(0));
        }
        cpus.sort(Comparator.<Integer>comparingInt(cpu -> numaNodes.getOrDefault(cpu, 0))
                .thenComparingInt(cpu -> firstThreads.getOrDefault(cpu, cpu)));
        return cpus;
    }

    /** As taskset takes them. */
    public static String join(List<Integer> cpus) {
        return cpus.stream().map(String::valueOf).collect(Collectors.joining(","));
    }

    /** Reads {@code 0-3,8}. */
    public static List<Integer> parse(String list) {
        return Stream.of(list.strip().split(",", -1))
                .filter(range -> !range.isEmpty())
                .map(range -> range.split("-", -1))
                .flatMap(ends -> IntStream.rangeClosed(
                                Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                        .boxed())
                .toList();
    }

    private static List<Integer> listIn(Path file) {
        return parse(String.join("", ControlGroups.linesOf(file)));
    }
}
