package dev.offload.internal.recovery;

import java.util.Map;

/**
 * The ranks that a run wants, and how patient it is with them.
 *
 * @param slotsByNode how many ranks each node may hold, in order of preference
 */
public record PoolSpec(int ranks, Map<String, Integer> slotsByNode, long rankTimeoutNanos, long cancelGraceNanos) {}
