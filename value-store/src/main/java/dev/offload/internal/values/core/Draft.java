package dev.offload.internal.values.core;

import dev.offload.internal.values.blocks.BlockSupply;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.table.ValueTable;
import java.util.ArrayList;
import java.util.List;

/** The blocks of an unfinished value. It never waits for room: what does not fit goes to the disk. */
final class Draft implements BlockSupply, AutoCloseable {
    private final ValueTable table;
    private final Spiller spiller;
    private List<Extent> extents = new ArrayList<>();

    Draft(ValueTable table, Spiller spiller) {
        this.table = table;
        this.spiller = spiller;
    }

    @Override
    public List<Extent> extend(int keep, int more, boolean onDisk) {
        trimTo(keep);
        int missing = more;
        while (!onDisk) {
            missing -= table.takeMemory(missing, extents);
            // A value that will not fit anyway must not drive all others out.
            if (missing == 0 || Extent.countInMemory(extents) >= table.budgetBlocks() / 2 || !spiller.evictOne()) {
                break;
            }
        }
        table.takeDisk(missing, extents);
        return Extent.slice(extents, keep, keep + more);
    }

    /** Hands over the first so many blocks, which have been written. */
    List<Extent> finish(int blocks) {
        trimTo(blocks);
        if (extents.stream().mapToInt(Extent::count).sum() != blocks) {
            throw new IllegalStateException("a value is longer than its blocks");
        }
        List<Extent> written = extents;
        extents = new ArrayList<>();
        return written;
    }

    @Override
    public void close() {
        trimTo(0);
    }

    private void trimTo(int blocks) {
        table.release(Extent.slice(extents, blocks, Integer.MAX_VALUE));
        List<Extent> kept = new ArrayList<>();
        Extent.slice(extents, 0, blocks).forEach(extent -> extent.written().appendTo(kept));
        extents = kept;
    }
}
