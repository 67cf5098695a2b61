package dev.offload.internal.recovery.resources;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a rank has found on its node, within its cgroup.
 *
 * @param cpus the kernel's numbers of those that it may use, with neighbours together. A quota may allow fewer cores.
 * @param heapBytes that rank's own
 * @param gpus the names by which CUDA knows them; null if they were not looked for
 */
public record Hardware(
        int cores,
        List<Integer> cpus,
        long memoryBytes,
        long heapBytes,
        @Nullable List<String> gpus) {
    /** The CPUs of the rank at this place on a node. With more ranks than fit, they come round again. */
    public static List<Integer> cpusAt(int place, int coresPerRank, List<Integer> cpus) {
        return IntStream.range(0, coresPerRank)
                .mapToObj(i -> cpus.get((place * coresPerRank + i) % cpus.size()))
                .toList();
    }
}
