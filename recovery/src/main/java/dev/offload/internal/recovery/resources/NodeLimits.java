package dev.offload.internal.recovery.resources;

import java.util.Map;

/**
 * What the user, or a scheduler, has said of a node. A number is {@link #UNSET} where they have said nothing.
 *
 * @param mostCores a bound on what is found, as is {@code mostMemoryBytes}
 */
public record NodeLimits(
        int cores, long memoryBytes, int gpus, Map<String, Integer> counts, int mostCores, long mostMemoryBytes) {
    public static final int UNSET = -1;
    public static final NodeLimits NONE = new NodeLimits(UNSET, UNSET, UNSET, Map.of(), UNSET, UNSET);
}
