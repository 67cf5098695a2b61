package dev.offload.internal.values.blocks;

import dev.offload.internal.values.ValueException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** A store's memory and its spill file, as one process has them open. */
public final class BlockFiles implements AutoCloseable {
    /** The memory, mapped twice, so that native code cannot write through what was handed out for reading. */
    public record Mappings(MappedBlocks readable, MappedBlocks writable) {
        public static Mappings of(Path memory, int blocks) throws IOException {
            return new Mappings(new MappedBlocks(memory, blocks, false), new MappedBlocks(memory, blocks, true));
        }
    }

    private static final Queue<ByteBuffer> SPARE_BUFFERS = new ConcurrentLinkedQueue<>();

    private final BlockFile memory;
    private final BlockFile spill;
    private final @Nullable Mappings mappings;
    private final String spillPlace;

    /** {@code spillPlace} is for messages: the folder, and its node. */
    public BlockFiles(BlockFile memory, BlockFile spill, @Nullable Mappings mappings, String spillPlace) {
        this.memory = memory;
        this.spill = spill;
        this.mappings = mappings;
        this.spillPlace = spillPlace;
    }

    public static ValueException spillFailure(String place, IOException cause) {
        return new ValueException(
                ValueException.Kind.DISK,
                "values cannot be spilled to " + place + " (" + PlainFile.reasonOf(cause)
                        + "). Make room there, or name another folder in spill-dir.",
                cause);
    }

    public @Nullable Mappings mappings() {
        return mappings;
    }

    public void spill(ByteBuffer bytes, int block) {
        try {
            spill.write(bytes, Blocks.bytesOf(block));
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Gives the disk back what lies beyond so many blocks. */
    public void shrinkSpill(int blocks) {
        try {
            spill.truncate(Blocks.bytesOf(blocks));
        } catch (IOException staysLarge) {
            // Its blocks are used again all the same.
        }
    }

    @Override
    public void close() {
        try (memory) {
            spill.close();
        } catch (IOException nothingToKeep) {
            // Both are unlinked.
        }
    }

    static ByteBuffer borrowBuffer() {
        ByteBuffer spare = SPARE_BUFFERS.poll();
        return spare != null ? spare : ByteBuffer.allocateDirect(Blocks.BYTES);
    }

    static void giveBack(@Nullable ByteBuffer buffer) {
        if (buffer != null) {
            SPARE_BUFFERS.add(buffer);
        }
    }

    BlockFile fileOf(Tier tier) {
        return tier == Tier.DISK ? spill : memory;
    }

    ValueException explain(IOException cause) {
        return cause instanceof ClosedChannelException
                ? new ValueException(ValueException.Kind.STORE_LOST, "the node's store has ended", cause)
                : spillFailure(spillPlace, cause);
    }
}
