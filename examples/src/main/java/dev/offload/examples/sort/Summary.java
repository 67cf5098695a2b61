package dev.offload.examples.sort;

import java.nio.LongBuffer;

/**
 * What it takes to check a sort without holding the hits.
 *
 * @param checksum the same for the same hits in any order
 */
record Summary(long count, long checksum, boolean isInOrder, long first, long last) {
    static final Summary EMPTY = new Summary(0, 0, true, 0, 0);

    static Summary of(LongBuffer hits) {
        int count = hits.limit();
        long checksum = 0;
        boolean isInOrder = true;
        for (int i = 0; i < count; i++) {
            checksum += hash(hits.get(i));
            isInOrder &= i == 0 || hits.get(i - 1) <= hits.get(i);
        }
        return count == 0 ? EMPTY : new Summary(count, checksum, isInOrder, hits.get(0), hits.get(count - 1));
    }

    Summary followedBy(Summary next) {
        if (count == 0 || next.count == 0) {
            return count == 0 ? next : this;
        }
        boolean bothInOrder = isInOrder && next.isInOrder && last <= next.first;
        return new Summary(count + next.count, checksum + next.checksum, bothInOrder, first, next.last);
    }

    /** A plain sum would miss two errors that cancel. */
    private static long hash(long hit) {
        long mixed = hit * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> 29);
    }
}
