package dev.offload.internal.values.core;

import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.PlainFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;

/** A value that was written behind: its bytes, the CRC of each block, and a footer. The journal's format describes it. */
final class ValueFile implements BlockSource {
    /** F7 4F 46 56. */
    private static final int MARKER = 0x56464FF7;

    private static final int FORMAT = 1;
    private static final int FOOTER_BYTES = 4 * Long.BYTES + 2 * Integer.BYTES;

    private final PlainFile file;
    private final int[] crcs;
    private long position;

    private ValueFile(PlainFile file, int[] crcs, long position) {
        this.file = file;
        this.crcs = crcs;
        this.position = position;
    }

    /** All that follows the value's bytes. */
    static ByteBuffer trailerOf(ValueRef value, int[] crcs) {
        ByteBuffer trailer = emptyTrailer(value);
        trailer.asIntBuffer().put(crcs);
        return trailer.position(crcs.length * Integer.BYTES)
                .putLong(value.id())
                .putLong(value.length())
                .putLong(value.checksum())
                .putLong(Blocks.checksumOf(value.length(), crcs))
                .putInt(MARKER)
                .putInt(FORMAT)
                .flip();
    }

    static ValueFile open(Path path, ValueRef value, BlockRange range) throws IOException {
        PlainFile file = PlainFile.open(path, StandardOpenOption.READ);
        try {
            ByteBuffer trailer = emptyTrailer(value);
            file.read(trailer, value.length());
            int[] crcs = new int[Blocks.toHold(value.length())];
            trailer.flip().asIntBuffer().get(crcs);
            if (!trailer.equals(trailerOf(value, crcs))) {
                throw new IOException("it is damaged, or holds another value");
            }
            return new ValueFile(
                    file, Arrays.copyOfRange(crcs, range.first(), range.end()), Blocks.bytesOf(range.first()));
        } catch (IOException e) {
            file.closeQuietly();
            throw e;
        }
    }

    @Override
    public int[] crcs() {
        return crcs;
    }

    @Override
    public void fill(ByteBuffer block) throws IOException {
        file.read(block, position);
        position += Blocks.BYTES;
    }

    @Override
    public void close() {
        file.closeQuietly();
    }

    private static ByteBuffer emptyTrailer(ValueRef value) {
        return ByteBuffer.allocate(Blocks.toHold(value.length()) * Integer.BYTES + FOOTER_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
    }
}
