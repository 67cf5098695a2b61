package dev.offload.internal.runtime.call;

import dev.offload.Distribution;
import java.util.Arrays;

/**
 * The indices of a member's part of an array, in the order of that part. They are pairs of a first index and a count. A
 * pair of {@code -n} and a stride repeats the range before it n times, so a cyclic layout is as short as a block. Gang
 * checkpoints store these pairs.
 */
public final class IndexRanges {
    public interface Visitor {
        /** {@code position} is where the range begins in the part. */
        void onRange(int first, int count, int position);
    }

    private final int[] pairs;

    /** Takes ownership of the pairs. */
    public IndexRanges(int[] pairs) {
        this.pairs = pairs;
    }

    public static IndexRanges whole(int length) {
        return new IndexRanges(new int[] {0, length});
    }

    public static IndexRanges of(Distribution distribution, int length, int member, int size) {
        Builder ranges = new Builder();
        distribution.indices(length, member, size).forEachOrdered(index -> {
            if (index < 0 || index >= length) {
                throw new IllegalArgumentException("the distribution gives member " + member + " the index " + index
                        + " of an array of " + length);
            }
            ranges.add(index);
        });
        return ranges.build();
    }

    /** The array itself, which must not be changed. */
    public int[] pairs() {
        return pairs;
    }

    public int count() {
        int count = 0;
        for (int i = 0; i < pairs.length; i += 2) {
            count = Math.addExact(count, pairs[i] >= 0 ? pairs[i + 1] : Math.multiplyExact(-pairs[i], pairs[i - 1]));
        }
        return count;
    }

    /** Leaves out empty ranges. */
    public void forEach(Visitor visitor) {
        int position = 0;
        for (int i = 0; i < pairs.length; i += 2) {
            boolean repeats = pairs[i] < 0;
            int count = pairs[repeats ? i - 1 : i + 1];
            int stride = repeats ? pairs[i + 1] : 0;
            int first = pairs[repeats ? i - 2 : i];
            for (int left = repeats ? -pairs[i] : 1; left > 0 && count > 0; left--) {
                first += stride;
                visitor.onRange(first, count, position);
                position += count;
            }
        }
    }

    private static final class Builder {
        private int[] pairs = new int[8];
        private int size;
        // The range that is still growing, and the one before it.
        private int first;
        private int count;
        private int previousFirst;
        private int previousCount;

        void add(int index) {
            if (index != first + count) {
                endRange();
                first = index;
            }
            count++;
        }

        IndexRanges build() {
            endRange();
            return new IndexRanges(Arrays.copyOf(pairs, size));
        }

        private void endRange() {
            if (count == 0) {
                return;
            }
            int stride = first - previousFirst;
            if (count == previousCount && pairs[size - 2] >= 0) {
                append(-1, stride);
            } else if (count == previousCount && pairs[size - 1] == stride) {
                pairs[size - 2]--;
            } else {
                append(first, count);
            }
            previousFirst = first;
            previousCount = count;
            count = 0;
        }

        private void append(int left, int right) {
            pairs = size < pairs.length ? pairs : Arrays.copyOf(pairs, 2 * size);
            pairs[size++] = left;
            pairs[size++] = right;
        }
    }
}
