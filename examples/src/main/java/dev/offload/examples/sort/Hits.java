package dev.offload.examples.sort;

import dev.offload.In;
import dev.offload.Offload;
import dev.offload.TaskContext;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The sort's tasks. A hit is a record in one {@code long}, with its time above its channel, so hits sort by time as
 * numbers do. An {@code @In LongBuffer} is a {@code long[]} that the task reads where it lies, with no copy.
 */
final class Hits {
    private static final int TIME_BITS = 44;
    private static final int CHANNEL_BITS = 16;

    private Hits() {}

    /** Makes up a block of hits. To sort your own, read a file into the buffer here. */
    @Offload
    static LongBuffer read(TaskContext context, int block, int count) {
        SplittableRandom random = new SplittableRandom(block);
        LongBuffer hits = context.allocate(LongBuffer.class, count);
        for (int i = 0; i < count; i++) {
            long time = random.nextLong(1L << TIME_BITS);
            int channel = random.nextInt(1 << CHANNEL_BITS);
            hits.put(i, (time << CHANNEL_BITS) | channel);
        }
        return hits;
    }

    @Offload
    static List<long[]> partition(@In LongBuffer hits, int buckets) {
        int[] sizes = new int[buckets];
        for (int i = 0; i < hits.limit(); i++) {
            sizes[bucketOf(hits.get(i), buckets)]++;
        }
        long[][] parts = Arrays.stream(sizes).mapToObj(long[]::new).toArray(long[][]::new);
        int[] filled = new int[buckets];
        for (int i = 0; i < hits.limit(); i++) {
            int bucket = bucketOf(hits.get(i), buckets);
            parts[bucket][filled[bucket]++] = hits.get(i);
        }
        return List.of(parts);
    }

    /** Joins a bucket's parts, and sorts them. */
    @Offload
    static long[] merge(@In List<LongBuffer> parts) {
        long[] hits = new long[parts.stream().mapToInt(LongBuffer::limit).sum()];
        int filled = 0;
        for (LongBuffer part : parts) {
            part.get(0, hits, filled, part.limit());
            filled += part.limit();
        }
        Arrays.sort(hits);
        return hits;
    }

    @Offload
    static Summary summarize(@In LongBuffer hits) {
        return Summary.of(hits);
    }

    /** Equal stretches of time. If your keys are not spread evenly, take the buckets' bounds from a sample. */
    private static int bucketOf(long hit, int buckets) {
        long time = hit >>> CHANNEL_BITS;
        return (int) ((time * buckets) >>> TIME_BITS);
    }
}
