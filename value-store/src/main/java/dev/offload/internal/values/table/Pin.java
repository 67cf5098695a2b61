package dev.offload.internal.values.table;

import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.Extent;
import java.util.Arrays;
import java.util.List;

/** Keeps some blocks of a value as they are, until it is closed. */
public final class Pin implements AutoCloseable {
    final StoredValue value;
    private final ValueTable table;
    private final BlockRange range;
    private final List<Extent> extents;
    private boolean closed;

    Pin(ValueTable table, StoredValue value, BlockRange range) {
        this.table = table;
        this.value = value;
        this.range = range;
        extents = Extent.slice(value.extents, range.first() - value.range.first(), range.end() - value.range.first());
    }

    public List<Extent> extents() {
        return extents;
    }

    public long bytes() {
        return range.bytesIn(value.ref);
    }

    public int[] crcs() {
        return Arrays.copyOfRange(value.crcs, range.first() - value.range.first(), range.end() - value.range.first());
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            table.unpin(value);
        }
    }
}
