package dev.offload.internal.values.core;

import dev.offload.internal.values.Sources;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.BlockSupply;
import dev.offload.internal.values.blocks.Extent;
import java.util.List;

/** What a client asks of its store. A ticket stands for an unfinished value or a pin, and ends with the client. */
public interface StoreCalls extends AutoCloseable {
    /** The ticket of a value that has no blocks yet. */
    long NEW = 0;

    record Grant(long ticket, List<Extent> extents) {}

    /** As {@link BlockSupply#extend}. */
    Grant extend(long ticket, int keep, int more, boolean onDisk);

    /** Ends the ticket. */
    ValueRef seal(long ticket, long length, int[] crcs);

    Grant open(ValueRef value, BlockRange range, Sources sources);

    /** Never throws, and does not wait for the store. */
    void release(long ticket);

    /** Never throws, and does not wait for the store. */
    void discard(long id);

    @Override
    void close();
}
