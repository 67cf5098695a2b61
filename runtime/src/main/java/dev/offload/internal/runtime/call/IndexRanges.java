package dev.offload.internal.runtime.call;

import dev.offload.Distribution;
import java.lang.reflect.Array;
import java.util.stream.IntStream;

/** A member's part of an array, as pairs of a first index and a count. */
public final class IndexRanges {
    private IndexRanges() {}

    public static int[] of(Distribution distribution, int length, int member, int size) {
        IntStream.Builder ranges = IntStream.builder();
        int[] open = {0, 0};
        distribution.indices(length, member, size).forEachOrdered(index -> {
            if (index < 0 || index >= length) {
                throw new IllegalArgumentException("the distribution gives member " + member + " the index " + index
                        + " of an array of " + length);
            }
            if (index != open[0] + open[1]) {
                ranges.add(open[0]).add(open[1]);
                open[0] = index;
                open[1] = 0;
            }
            open[1]++;
        });
        return ranges.add(open[0]).add(open[1]).build().toArray();
    }

    public static int count(int[] ranges) {
        int count = 0;
        for (int i = 1; i < ranges.length; i += 2) {
            count = Math.addExact(count, ranges[i]);
        }
        return count;
    }

    public static Object gather(Object whole, int[] ranges) {
        Object part = Array.newInstance(whole.getClass().getComponentType(), count(ranges));
        for (int i = 0, at = 0; i < ranges.length; at += ranges[i + 1], i += 2) {
            System.arraycopy(whole, ranges[i], part, at, ranges[i + 1]);
        }
        return part;
    }

    public static void scatter(Object part, int[] ranges, Object whole) {
        for (int i = 0, at = 0; i < ranges.length; at += ranges[i + 1], i += 2) {
            System.arraycopy(part, at, whole, ranges[i], ranges[i + 1]);
        }
    }
}
