package dev.offload.internal.values.table;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.blocks.Tier;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The free blocks of one tier. The lowest go first, so that the same few are used again and again. */
final class FreeBlocks {
    /** How far to look for a single extent that is large enough, before a value is stitched from several. */
    private static final int MOST_LOOKS = 64;

    private final Tier tier;
    private final TreeMap<Integer, Integer> countByFirst = new TreeMap<>();
    private int count;

    FreeBlocks(Tier tier, int blocks) {
        this.tier = tier;
        if (blocks > 0) {
            add(0, blocks);
        }
    }

    int count() {
        return count;
    }

    /** Where the highest free extent begins. */
    int lastStart() {
        return countByFirst.lastKey();
    }

    /** Appends up to so many, and returns how many. */
    int take(int wanted, List<Extent> to) {
        int taken = 0;
        while (taken < wanted && count > 0) {
            int first = taken == 0 ? firstThatFits(wanted) : countByFirst.firstKey();
            int free = requireNonNull(countByFirst.remove(first));
            int used = Math.min(free, wanted - taken);
            if (used < free) {
                countByFirst.put(first + used, free - used);
            }
            new Extent(tier, first, used).appendTo(to);
            taken += used;
            count -= used;
        }
        return taken;
    }

    void add(int first, int blocks) {
        Map.Entry<Integer, Integer> below = countByFirst.lowerEntry(first + blocks);
        if (below != null && below.getKey() + below.getValue() > first) {
            throw new IllegalStateException("a block of " + new Extent(tier, first, blocks) + " is free already");
        }
        int end = first + blocks + Objects.requireNonNullElse(countByFirst.remove(first + blocks), 0);
        int start = below != null && below.getKey() + below.getValue() == first ? below.getKey() : first;
        countByFirst.put(start, end - start);
        count += blocks;
    }

    private int firstThatFits(int wanted) {
        Iterator<Map.Entry<Integer, Integer>> extents = countByFirst.entrySet().iterator();
        for (int look = 0; look < MOST_LOOKS && extents.hasNext(); look++) {
            Map.Entry<Integer, Integer> extent = extents.next();
            if (extent.getValue() >= wanted) {
                return extent.getKey();
            }
        }
        return countByFirst.firstKey();
    }
}
