package dev.offload.internal.values.blocks;

import java.util.List;

/** Gives one unfinished value its blocks. */
public interface BlockSupply {
    /** Takes back all but the first {@code keep} blocks, and returns {@code more} to follow those. */
    List<Extent> extend(int keep, int more, boolean onDisk);
}
