package dev.offload.device;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The work items of a launch (CUDA's threads), in one to three dimensions, and the size of their groups (CUDA's blocks).
 * Immutable.
 *
 * <pre>{@code
 * Range.of(1000)                          // the device picks the groups, of at most 256 items
 * Range.of(640, 480).inGroupsOf(16, 16)
 * }</pre>
 *
 * <p>Each dimension is rounded up to whole groups. A range with no items launches nothing.
 */
public final class Range {
    private final int[] items;
    private final int[] group;

    private Range(int[] items, int[] group) {
        this.items = items;
        this.group = group;
    }

    /** Returns a range of one dimension. */
    public static Range of(int items) {
        return ungrouped(items);
    }

    /** Returns a range of two dimensions. */
    public static Range of(int x, int y) {
        return ungrouped(x, y);
    }

    /** Returns a range of three dimensions. */
    public static Range of(int x, int y, int z) {
        return ungrouped(x, y, z);
    }

    private static Range ungrouped(int... items) {
        for (int count : items) {
            if (count < 0) {
                throw new IllegalArgumentException("a range cannot have " + product(items) + " items");
            }
        }
        return new Range(items, new int[items.length]);
    }

    /**
     * Returns this range with groups of the given size.
     *
     * @param sizes a positive number for each dimension
     */
    public Range inGroupsOf(int... sizes) {
        int[] copy = sizes.clone();
        boolean valid = copy.length == items.length;
        for (int size : copy) {
            valid &= size > 0;
        }
        if (!valid) {
            throw new IllegalArgumentException("a range of " + product(items)
                    + " needs one positive group size for each dimension, but got " + Arrays.toString(copy));
        }
        return new Range(items, copy);
    }

    /** Returns 1, 2 or 3. */
    public int dimensions() {
        return items.length;
    }

    /** Returns the number of items along a dimension, counted from 0, before rounding. */
    public int items(int dimension) {
        return items[dimension];
    }

    /** Returns the size of a group along a dimension, counted from 0, or 0 if the device is to pick it. */
    public int groupSize(int dimension) {
        return group[dimension];
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Range that && Arrays.equals(items, that.items) && Arrays.equals(group, that.group);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(items) + Arrays.hashCode(group);
    }

    @Override
    public String toString() {
        return group[0] == 0 ? product(items) : product(items) + " in groups of " + product(group);
    }

    private static String product(int[] sizes) {
        return Arrays.stream(sizes).mapToObj(Integer::toString).collect(Collectors.joining(" x "));
    }
}
