package dev.offload.internal.values.table;

import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.blocks.Tier;
import java.util.List;
import java.util.function.LongSupplier;

/** Hands out the blocks of the memory, warm ones first, and those of the spill file. */
public final class Allocator {
    /** The spill file is cut when this much of its end is free: 256 MiB. */
    private static final int SLACK_BLOCKS = 4096;

    private final int budgetBlocks;
    private final LongSupplier roomBytes;
    private final BlockFiles files;
    private final FreeBlocks warm = new FreeBlocks(Tier.WARM, 0);
    private final FreeBlocks cold;
    private final FreeBlocks disk = new FreeBlocks(Tier.DISK, Integer.MAX_VALUE);
    private int spillFileBlocks;

    /** {@code roomBytes} tells how much more the memory's file system can spare now. */
    public Allocator(int budgetBlocks, LongSupplier roomBytes, BlockFiles files) {
        this.budgetBlocks = budgetBlocks;
        this.roomBytes = roomBytes;
        this.files = files;
        cold = new FreeBlocks(Tier.COLD, budgetBlocks);
    }

    int budgetBlocks() {
        return budgetBlocks;
    }

    int usedInMemory() {
        return budgetBlocks - warm.count() - cold.count();
    }

    int usedOnDisk() {
        return Integer.MAX_VALUE - disk.count();
    }

    int takeMemory(int wanted, List<Extent> to) {
        int taken = warm.take(wanted, to);
        if (taken < wanted && cold.count() > 0) {
            taken += cold.take((int) Math.min(wanted - taken, Math.max(0, roomBytes.getAsLong()) / Blocks.BYTES), to);
        }
        return taken;
    }

    void takeDisk(int wanted, List<Extent> to) {
        disk.take(wanted, to);
        spillFileBlocks = Math.max(spillFileBlocks, disk.lastStart());
    }

    void release(List<Extent> extents) {
        for (Extent extent : extents) {
            FreeBlocks free = switch (extent.tier()) {
                case WARM -> warm;
                case COLD -> cold;
                case DISK -> disk;
            };
            free.add(extent.first(), extent.count());
        }
        if (spillFileBlocks - disk.lastStart() >= SLACK_BLOCKS) {
            spillFileBlocks = disk.lastStart();
            files.shrinkSpill(spillFileBlocks);
        }
    }
}
