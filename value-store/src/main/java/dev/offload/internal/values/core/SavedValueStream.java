package dev.offload.internal.values.core;

import dev.offload.internal.values.SavedCopy;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.Blocks;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** Reads a value from its file, with no store. Damage is an {@link UncheckedIOException}, and comes before any of its bytes. */
public final class SavedValueStream extends InputStream {
    private final ByteBuffer block = ByteBuffer.allocate(Blocks.BYTES).limit(0);
    private final BlockSource source;
    private final long length;
    private int nextBlock;

    private SavedValueStream(ValueRef value, SavedCopy saved) throws IOException {
        source = saved instanceof SavedCopy.Raw raw
                ? new RawSource(raw, value)
                : ValueFile.open(saved.file(), value, BlockRange.allOf(value));
        length = value.length();
    }

    public static SavedValueStream open(ValueRef value, SavedCopy saved) {
        try {
            // Such a file has only one checksum, for all its bytes.
            if (saved instanceof SavedCopy.Raw && !isIntact(value, saved)) {
                throw new IOException(saved.file() + " is missing or damaged");
            }
            return new SavedValueStream(value, saved);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads the whole file. */
    public static boolean isIntact(ValueRef value, SavedCopy saved) {
        try (SavedValueStream in = new SavedValueStream(value, saved)) {
            while (in.hasBytes()) {
                in.block.limit(0);
            }
            return true;
        } catch (IOException | UncheckedIOException e) {
            return false;
        }
    }

    @Override
    public int read() {
        return hasBytes() ? Byte.toUnsignedInt(block.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int most) {
        if (most > 0 && !hasBytes()) {
            return -1;
        }
        int count = Math.min(most, block.remaining());
        block.get(into, offset, count);
        return count;
    }

    @Override
    public void close() {
        source.close();
    }

    private boolean hasBytes() {
        long left = length - Blocks.bytesOf(nextBlock);
        if (!block.hasRemaining() && left > 0) {
            int count = (int) Math.min(Blocks.BYTES, left);
            try {
                source.fill(block.clear().limit(count).duplicate());
                int[] crcs = source.crcs();
                if (crcs != null && crcs[nextBlock] != Blocks.crcOf(block.duplicate())) {
                    throw new IOException("block " + nextBlock + " is damaged");
                }
            } catch (IOException e) {
                block.limit(0);
                throw new UncheckedIOException(e);
            }
            nextBlock++;
        }
        return block.hasRemaining();
    }
}
