package dev.offload.internal.values.core;

import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.BlockReader;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.table.Pin;
import dev.offload.internal.values.table.ValueTable;
import java.util.ArrayList;
import java.util.List;

/** Makes room in memory, by moving the least recently used value to the disk. */
final class Spiller {
    private final ValueTable table;
    private final BlockFiles files;
    private final Life life;

    Spiller(ValueTable table, BlockFiles files, Life life) {
        this.table = table;
        this.files = files;
        this.life = life;
    }

    /** False if all that is in memory is in use. */
    boolean evictOne() {
        try (Pin victim = table.pinVictim()) {
            if (victim != null && !table.dropIfCached(victim)) {
                spill(victim);
            }
            return victim != null;
        }
    }

    private void spill(Pin victim) {
        List<Extent> from = victim.extents().stream().filter(Extent::isInMemory).toList();
        int blocks = Extent.countInMemory(from);
        List<Extent> to = new ArrayList<>();
        table.takeDisk(blocks, to);
        boolean copied = false;
        try (BlockReader reader = new BlockReader(files, from, Blocks.bytesOf(blocks))) {
            int done = 0;
            for (Extent extent : to) {
                for (int block = extent.first(); block < extent.end(); block++) {
                    life.pass(StoreStep.SPILL, done++, blocks);
                    files.spill(reader.next(), block);
                }
            }
            copied = true;
        } finally {
            if (copied) {
                table.moveTo(victim, to);
            } else {
                table.release(to);
            }
        }
    }
}
