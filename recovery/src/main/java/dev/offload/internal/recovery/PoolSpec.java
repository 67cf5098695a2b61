package dev.offload.internal.recovery;

import dev.offload.internal.recovery.resources.ResourceSpec;
import java.util.Map;

/**
 * The ranks that a run wants, and how long it waits for them.
 *
 * @param slotsByNode how many ranks each node may hold, in order of preference
 * @param spares how many further ranks stand by, to take the place of a lost or new one at once
 * @param checkpointIntervalNanos the time between stored copies, and between gang checkpoints; 0 to have it worked out
 */
public record PoolSpec(
        int ranks,
        Map<String, Integer> slotsByNode,
        long rankTimeoutNanos,
        long cancelGraceNanos,
        int spares,
        long checkpointIntervalNanos,
        ResourceSpec resources) {
    public PoolSpec(int ranks, Map<String, Integer> slotsByNode, long rankTimeoutNanos, long cancelGraceNanos) {
        this(ranks, slotsByNode, rankTimeoutNanos, cancelGraceNanos, 0, 0, ResourceSpec.DEFAULT);
    }

    public PoolSpec withSize(int ranks, Map<String, Integer> slotsByNode) {
        return new PoolSpec(
                ranks, slotsByNode, rankTimeoutNanos, cancelGraceNanos, spares, checkpointIntervalNanos, resources);
    }

    public PoolSpec with(ResourceSpec resources) {
        return new PoolSpec(
                ranks, slotsByNode, rankTimeoutNanos, cancelGraceNanos, spares, checkpointIntervalNanos, resources);
    }
}
