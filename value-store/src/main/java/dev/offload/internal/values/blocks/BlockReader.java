package dev.offload.internal.values.blocks;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads blocks in order: in place if they are mapped, and else through a buffer. */
public final class BlockReader implements AutoCloseable {
    private final BlockFiles files;
    private final @Nullable MappedBlocks mapped;
    private final BlockCursor cursor;
    private long unreadBytes;
    private @Nullable ByteBuffer buffer;

    public BlockReader(BlockFiles files, List<Extent> extents, long bytes) {
        this(files, files.mappings() == null ? null : files.mappings().readable(), extents, bytes);
    }

    public BlockReader(BlockFiles files, @Nullable MappedBlocks mapped, List<Extent> extents, long bytes) {
        this.files = files;
        this.mapped = mapped;
        cursor = new BlockCursor(extents);
        unreadBytes = bytes;
    }

    public boolean hasNext() {
        return unreadBytes > 0;
    }

    /** Little-endian, and valid until the next call. */
    public ByteBuffer next() {
        return next(1);
    }

    /** Several blocks, if they lie in a row in a mapping. */
    public ByteBuffer next(int mostBlocks) {
        int bytes = skip();
        if (mapped != null && cursor.tier() != Tier.DISK) {
            int first = cursor.block();
            int inRow =
                    Math.min(cursor.leftInExtent(), MappedBlocks.WINDOW_BLOCKS - first % MappedBlocks.WINDOW_BLOCKS);
            for (int more = Math.min(mostBlocks, inRow) - 1; more > 0 && hasNext(); more--) {
                bytes += skip();
            }
            return mapped.slice(first, Blocks.toHold(bytes)).limit(bytes).order(ByteOrder.LITTLE_ENDIAN);
        }
        if (buffer == null) {
            buffer = BlockFiles.borrowBuffer();
        }
        try {
            files.fileOf(cursor.tier()).read(buffer.clear().limit(bytes), Blocks.bytesOf(cursor.block()));
        } catch (IOException e) {
            throw files.explain(e);
        }
        return buffer.flip().order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Passes over a block, and returns its size. */
    public int skip() {
        if (!hasNext() || !cursor.next()) {
            throw new BufferUnderflowException();
        }
        int bytes = (int) Math.min(Blocks.BYTES, unreadBytes);
        unreadBytes -= bytes;
        return bytes;
    }

    @Override
    public void close() {
        BlockFiles.giveBack(buffer);
        buffer = null;
        unreadBytes = 0;
    }
}
