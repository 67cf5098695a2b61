package dev.offload.internal.launcher;

import dev.offload.internal.common.launch.Tally.Count;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * How far a command has got, over all its hosts and launches.
 *
 * @param done tasks with a result, whether computed or answered
 * @param answered those of them that the latest launch took from the journal
 * @param dropped tasks that were cancelled, or whose input failed
 * @param unfinished tasks that the latest launch has called, and that have not ended
 */
public record Progress(
        long done,
        long answered,
        long failed,
        long dropped,
        long unfinished,
        long running,
        long ranks,
        long replays,
        long retries,
        long rebuilds) {
    public static final Progress NONE = new Progress(0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

    /**
     * Adds the next launch. What its journal answers was mostly counted when it ran; and what {@code main} does not call
     * again, as before a checkpoint, stays done. What was running when the last one ended is replayed.
     */
    public Progress followedBy(Map<Count, Long> tallies) {
        ToLongFunction<Count> next = count -> tallies.getOrDefault(count, 0L);
        long ended = Stream.of(Count.COMPLETED, Count.FAILED, Count.DROPPED)
                .mapToLong(next)
                .sum();
        return new Progress(
                Math.max(done, next.applyAsLong(Count.ANSWERED)) + next.applyAsLong(Count.COMPLETED),
                next.applyAsLong(Count.ANSWERED),
                Math.max(failed, next.applyAsLong(Count.FAILED_BEFORE)) + next.applyAsLong(Count.FAILED),
                Math.max(dropped, next.applyAsLong(Count.DROPPED)),
                Math.max(0, next.applyAsLong(Count.CALLED) - ended),
                next.applyAsLong(Count.RUNNING),
                next.applyAsLong(Count.RANKS),
                replays + running + next.applyAsLong(Count.REPLAYS),
                retries + next.applyAsLong(Count.RETRIES),
                rebuilds + next.applyAsLong(Count.REBUILDS));
    }

    public long ended() {
        return done + failed + dropped;
    }

    /** As far as the program has called them. */
    public long total() {
        return ended() + unfinished;
    }
}
