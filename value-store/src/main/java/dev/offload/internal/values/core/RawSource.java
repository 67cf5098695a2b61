package dev.offload.internal.values.core;

import dev.offload.internal.values.SavedCopy;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.PlainFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads a value from part of a file, and checks it against the CRC32C in its reference. */
final class RawSource implements BlockSource {
    private final PlainFile file;
    private final long start;
    private final ValueRef value;
    private final CRC32C crc = new CRC32C();
    private long done;

    RawSource(SavedCopy.Raw saved, ValueRef value) throws IOException {
        file = PlainFile.open(saved.file(), StandardOpenOption.READ);
        start = saved.offset();
        this.value = value;
    }

    @Override
    public int @Nullable [] crcs() {
        return null;
    }

    @Override
    public void fill(ByteBuffer block) throws IOException {
        ByteBuffer filled = block.duplicate();
        file.read(block, start + done);
        done += filled.remaining();
        crc.update(filled);
        if (done == value.length() && crc.getValue() != value.checksum()) {
            throw new IOException("its bytes are damaged");
        }
    }

    @Override
    public void close() {
        file.closeQuietly();
    }
}
