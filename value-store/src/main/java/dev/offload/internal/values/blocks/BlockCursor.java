package dev.offload.internal.values.blocks;

import java.util.Iterator;
import java.util.List;

/** Steps through the blocks of some extents. */
final class BlockCursor {
    private final Iterator<Extent> extents;
    private Tier tier = Tier.DISK;
    private int block;
    private int end;

    BlockCursor(List<Extent> extents) {
        this.extents = extents.iterator();
    }

    boolean next() {
        if (++block < end) {
            return true;
        }
        if (!extents.hasNext()) {
            return false;
        }
        Extent extent = extents.next();
        tier = extent.tier();
        block = extent.first();
        end = extent.end();
        return true;
    }

    /** This one included. */
    int leftInExtent() {
        return end - block;
    }

    Tier tier() {
        return tier;
    }

    int block() {
        return block;
    }
}
