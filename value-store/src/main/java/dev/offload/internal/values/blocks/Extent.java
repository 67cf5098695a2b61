package dev.offload.internal.values.blocks;

import java.util.ArrayList;
import java.util.List;

/** Blocks in a row, in one of the store's files. */
public record Extent(Tier tier, int first, int count) {
    public int end() {
        return first + count;
    }

    public boolean isInMemory() {
        return tier != Tier.DISK;
    }

    /** What it is once all its blocks are written. */
    public Extent written() {
        return tier == Tier.COLD ? new Extent(Tier.WARM, first, count) : this;
    }

    /** Joins it to the list's last, if it continues that. */
    public void appendTo(List<Extent> list) {
        Extent last = list.isEmpty() ? null : list.get(list.size() - 1);
        if (last != null && last.tier == tier && last.end() == first) {
            list.set(list.size() - 1, new Extent(tier, last.first, last.count + count));
        } else {
            list.add(this);
        }
    }

    public static List<Extent> slice(List<Extent> extents, int from, int to) {
        List<Extent> slice = new ArrayList<>();
        int at = 0;
        for (Extent extent : extents) {
            int start = Math.max(from, at);
            int end = Math.min(to, at + extent.count);
            if (start < end) {
                slice.add(new Extent(extent.tier, extent.first + start - at, end - start));
            }
            at += extent.count;
        }
        return slice;
    }

    public static int countInMemory(List<Extent> extents) {
        int blocks = 0;
        for (Extent extent : extents) {
            blocks += extent.isInMemory() ? extent.count : 0;
        }
        return blocks;
    }
}
