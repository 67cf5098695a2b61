package dev.offload.internal.runtime.rank.gang;

import dev.offload.internal.runtime.call.IndexRanges;
import java.util.BitSet;

/** The distinct indices of a part. It tells in constant time how many of them lie below a given one. */
final class IndexSet {
    /** A bit for each index from the lowest on. */
    private final long[] words;

    private final int[] countBeforeWord;
    private int lowest = Integer.MAX_VALUE;
    private int end;
    private boolean ascending = true;

    IndexSet(IndexRanges ranges) {
        ranges.forEach((first, count, position) -> {
            ascending &= first >= end;
            lowest = Math.min(lowest, first);
            end = Math.max(end, first + count);
        });
        BitSet bits = new BitSet(Math.max(0, end - lowest));
        ranges.forEach((first, count, position) -> bits.set(first - lowest, first - lowest + count));
        words = bits.toLongArray();
        countBeforeWord = new int[words.length + 1];
        for (int i = 0; i < words.length; i++) {
            countBeforeWord[i + 1] = countBeforeWord[i] + Long.bitCount(words[i]);
        }
    }

    int size() {
        return countBeforeWord[words.length];
    }

    /** Whether the part has its indices in ascending order, and each only once. */
    boolean isAscending() {
        return ascending;
    }

    /** Visits the stretches of the set that lie within a range. Their positions count the set's lower indices. */
    void forEachWithin(int first, int count, IndexRanges.Visitor visitor) {
        int limit = Math.min(first + count, end) - lowest;
        for (int bit = next(Math.max(first - lowest, 0), limit, 0); bit < limit; ) {
            int stop = next(bit, limit, -1L);
            int word = bit / Long.SIZE;
            visitor.onRange(
                    lowest + bit, stop - bit, countBeforeWord[word] + Long.bitCount(words[word] & ~(-1L << bit)));
            bit = next(stop, limit, 0);
        }
    }

    /** The first bit from there on that differs from those of {@code skipped}. Unlike a BitSet, it stops at the limit. */
    private int next(int from, int limit, long skipped) {
        for (long bit = from; bit < limit; bit = (bit | (Long.SIZE - 1)) + 1) {
            long rest = (words[(int) (bit / Long.SIZE)] ^ skipped) >>> bit;
            if (rest != 0) {
                return (int) Math.min(limit, bit + Long.numberOfTrailingZeros(rest));
            }
        }
        return limit;
    }
}
