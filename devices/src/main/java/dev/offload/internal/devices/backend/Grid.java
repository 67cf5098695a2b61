package dev.offload.internal.devices.backend;

import dev.offload.device.Range;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A range in whole groups. The dimensions past the range's own have one group of one item. */
public final class Grid {
    private static final int[][] DEFAULT_GROUPS = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};

    private final Range range;
    private final int[] group;

    public Grid(Range range, String kernel, int largestGroup, int @Nullable [] requiredGroup) {
        this.range = range;
        if (range.groupSize(0) == 0) {
            group = requiredGroup != null ? requiredGroup : defaultGroup(range.dimensions(), largestGroup);
        } else {
            group = new int[] {1, 1, 1};
            for (int d = 0; d < range.dimensions(); d++) {
                group[d] = range.groupSize(d);
            }
        }
        if (requiredGroup != null && !(Arrays.equals(group, requiredGroup) && isFlatPastRange())) {
            throw new IllegalArgumentException("kernel " + kernel + " requires groups of "
                    + Arrays.toString(requiredGroup) + ", but the range is " + range);
        }
        if ((double) group[0] * group[1] * group[2] > largestGroup) {
            throw new IllegalArgumentException("on this device, kernel " + kernel + " takes at most " + largestGroup
                    + " items in a group, but the range is " + range);
        }
    }

    private static int[] defaultGroup(int dimensions, int largestGroup) {
        int[] group = DEFAULT_GROUPS[dimensions - 1].clone();
        // The first dimension shrinks last, because its neighbours share memory accesses.
        for (int d = 2; d >= 0; d--) {
            while (group[d] > 1 && group[0] * group[1] * group[2] > largestGroup) {
                group[d] /= 2;
            }
        }
        return group;
    }

    private boolean isFlatPastRange() {
        return Arrays.stream(group, range.dimensions(), 3).allMatch(size -> size == 1);
    }

    public int dimensions() {
        return range.dimensions();
    }

    public int groupSize(int dimension) {
        return group[dimension];
    }

    public int groups(int dimension) {
        long items = dimension < range.dimensions() ? range.items(dimension) : 1;
        return (int) ((items + group[dimension] - 1) / group[dimension]);
    }

    public boolean isEmpty() {
        return groups(0) == 0 || groups(1) == 0 || groups(2) == 0;
    }
}
