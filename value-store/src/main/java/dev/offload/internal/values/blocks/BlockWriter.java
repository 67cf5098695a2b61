package dev.offload.internal.values.blocks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fills blocks in order, and takes the CRC of each while it is in the processor's cache. */
public final class BlockWriter implements AutoCloseable {
    /** A value of unknown length asks for as much again as it has, within these. */
    private static final int FEWEST_BLOCKS = 4;

    private static final int MOST_GUESSED_BLOCKS = 256;
    private static final byte[] ZEROS = new byte[Blocks.BYTES];

    private final BlockFiles files;
    private final BlockSupply supply;
    private final List<Extent> extents = new ArrayList<>();
    private BlockCursor cursor = new BlockCursor(List.of());
    private int[] crcs = new int[FEWEST_BLOCKS];
    private int finished;
    private long finishedBytes;
    private int expectedBlocks;
    private boolean exact;
    private @Nullable ByteBuffer current;
    private @Nullable ByteBuffer buffer;
    private boolean buffered;

    public BlockWriter(BlockFiles files, BlockSupply supply) {
        this.files = files;
        this.supply = supply;
    }

    /** At least so many more bytes will come. */
    public void expect(long bytes) {
        expectedBlocks = Math.max(expectedBlocks, Blocks.toHold(length() + bytes));
    }

    /** So many bytes will come, and no more. */
    public void expectOnly(long bytes) {
        expect(bytes);
        exact = true;
    }

    public long length() {
        return finishedBytes + (current == null ? 0 : current.position());
    }

    /** Where the next bytes go: little-endian, and with room for at least one. */
    public ByteBuffer block() {
        if (current != null && current.position() == Blocks.BYTES) {
            finishBlock();
        }
        if (current == null) {
            current = nextBlock().order(ByteOrder.LITTLE_ENDIAN);
        }
        return current;
    }

    /** Returns its CRC. Only a value's last block may be short. */
    public int finishBlock() {
        int crc = Blocks.crcOf(requireNonNull(current).duplicate().flip());
        if (finished == crcs.length) {
            crcs = Arrays.copyOf(crcs, 2 * finished);
        }
        crcs[finished] = crc;
        store();
        return crc;
    }

    /** Returns the CRCs of all blocks. */
    public int[] finish() {
        if (current != null) {
            finishBlock();
        }
        return Arrays.copyOf(crcs, finished);
    }

    /**
     * In place of all other writes: takes the pages for so many bytes, and returns where they lie. Those on the disk are
     * zero, and those in memory may hold anything.
     */
    public List<Extent> reserve(long bytes) {
        expectOnly(bytes);
        while (finishedBytes < bytes) {
            ByteBuffer block = block();
            if (buffered) {
                block.put(ZEROS);
            }
            block.position(Blocks.BYTES);
            store();
        }
        return List.copyOf(extents);
    }

    @Override
    public void close() {
        BlockFiles.giveBack(buffer);
        buffer = null;
        current = null;
    }

    private ByteBuffer nextBlock() {
        if (!cursor.next()) {
            extend(false);
        }
        BlockFiles.Mappings mappings = files.mappings();
        if (mappings != null && cursor.tier() == Tier.WARM) {
            buffered = false;
            mappings.writable().touch(cursor.block());
            return mappings.writable().slice(cursor.block(), 1);
        }
        buffered = true;
        if (buffer == null) {
            buffer = BlockFiles.borrowBuffer();
        }
        return buffer.clear();
    }

    private void extend(boolean onDisk) {
        int guess = exact ? 1 : Math.max(FEWEST_BLOCKS, Math.min(finished, MOST_GUESSED_BLOCKS));
        cursor = new BlockCursor(supply.extend(finished, Math.max(guess, expectedBlocks - finished), onDisk));
        cursor.next();
    }

    private void store() {
        ByteBuffer block = requireNonNull(current);
        int bytes = block.position();
        while (buffered && !writeThrough(block)) {
            extend(true);
        }
        new Extent(cursor.tier(), cursor.block(), 1).written().appendTo(extents);
        finished++;
        finishedBytes += bytes;
        current = null;
    }

    /** Always a whole block, so that all its pages are there for its next use. False if the memory is full. */
    private boolean writeThrough(ByteBuffer block) {
        try {
            files.fileOf(cursor.tier()).write(block.clear(), Blocks.bytesOf(cursor.block()));
            return true;
        } catch (IOException e) {
            if (cursor.tier() == Tier.DISK) {
                throw files.explain(e);
            }
            return false;
        }
    }
}
