package dev.offload.internal.values.table;

import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.Extent;
import java.util.ArrayList;
import java.util.List;

/** A value in the table, or a range of one that is only cached. */
final class StoredValue {
    /** The writer of one that was fetched. */
    static final long NO_WRITER = 0;

    final ValueRef ref;
    final BlockRange range;
    final int[] crcs;
    final long writer;

    /** Where it lay before a spill or a free. Its readers may still be there. */
    final List<Extent> retired = new ArrayList<>();

    List<Extent> extents;
    int pins;
    boolean removed;

    StoredValue(ValueRef ref, BlockRange range, int[] crcs, List<Extent> extents, long writer) {
        this.ref = ref;
        this.range = range;
        this.crcs = crcs;
        this.extents = extents;
        this.writer = writer;
    }

    boolean isWhole() {
        return range.isAllOf(ref);
    }
}
