package dev.offload.internal.common.nodes;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The GPUs of a node, by the names that {@code CUDA_VISIBLE_DEVICES} takes. */
public final class Gpus {
    private static final String VARIABLE = "CUDA_VISIBLE_DEVICES";

    private Gpus() {}

    /** The names of the first so many that this process can see. A scheduler may have given it only some of the node's. */
    public static List<String> names(int count, Map<String, String> variables) {
        List<String> given = List.of(variables.getOrDefault(VARIABLE, "").split(",", -1));
        return IntStream.range(0, count)
                .mapToObj(i -> i < given.size() && !given.get(i).isBlank()
                        ? given.get(i).strip()
                        : String.valueOf(i))
                .toList();
    }

    /** What has a process see these alone. None for an empty list, which stands for all. */
    public static Map<String, String> variablesFor(List<String> names) {
        return names.isEmpty() ? Map.of() : Map.of(VARIABLE, String.join(",", names));
    }
}
