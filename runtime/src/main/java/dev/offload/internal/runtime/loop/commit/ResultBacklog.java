package dev.offload.internal.runtime.loop.commit;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import java.util.HashMap;
import java.util.Map;

/**
 * Counts the results whose records are held. Ranks can make them faster than the disk takes them, so past a budget the
 * loop stops reading from each rank that has one here. That rank's ring then fills, and holds it up.
 */
public final class ResultBacklog {
    /** Roughly what a result's steps take. */
    private static final long OVERHEAD_BYTES = 1024;

    private final Map<RankId, Integer> countByRank = new HashMap<>();
    private final long budgetBytes;
    private long bytes;

    public ResultBacklog(long budgetBytes) {
        this.budgetBytes = budgetBytes;
    }

    /** Counts the result until this step, which has its record or follows it, is committed. */
    public void add(RankId rank, Payload result, Step step) {
        long size = OVERHEAD_BYTES + result.length();
        bytes += size;
        countByRank.merge(rank, 1, Integer::sum);
        step.then(() -> {
            bytes -= size;
            countByRank.compute(rank, (same, count) -> count == 1 ? null : count - 1);
        });
    }

    public boolean hasResultOf(RankId rank) {
        return countByRank.containsKey(rank);
    }

    public boolean pauses(RankId rank) {
        return bytes > budgetBytes && hasResultOf(rank);
    }
}
