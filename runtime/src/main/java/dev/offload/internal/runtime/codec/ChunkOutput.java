package dev.offload.internal.runtime.codec;

import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Collects a payload: small writes in a reused buffer, and large arrays straight into chunks of their own. */
final class ChunkOutput extends Output {
    private static final int BUFFER_BYTES = 32 * 1024;

    private final List<byte[]> chunks = new ArrayList<>();

    ChunkOutput() {
        super(BUFFER_BYTES);
    }

    void writeArray(Object array, int elementBytes) {
        int length = Array.getLength(array);
        writeVarInt(length, true);
        if (length <= capacity / elementBytes) {
            require(length * elementBytes);
            BulkCopy.toBytes(array, 0, length, buffer, position);
            position += length * elementBytes;
            return;
        }
        sealChunk();
        for (int from = 0, count; from < length; from += count) {
            count = Math.min(length - from, Payload.MAX_CHUNK_BYTES / elementBytes);
            byte[] chunk = SpareChunks.take(count * elementBytes);
            BulkCopy.toBytes(array, from, count, chunk, 0);
            chunks.add(chunk);
        }
    }

    /** Returns what was written, and starts afresh. */
    Payload take() {
        if (chunks.isEmpty()) {
            return Payload.of(drainBuffer());
        }
        sealChunk();
        Payload payload = Payload.of(chunks);
        reset();
        return payload;
    }

    @Override
    public void reset() {
        super.reset();
        chunks.clear();
    }

    @Override
    protected boolean require(int bytes) {
        if (capacity - position >= bytes) {
            return false;
        }
        sealChunk();
        return true;
    }

    private void sealChunk() {
        chunks.add(drainBuffer());
    }

    private byte[] drainBuffer() {
        byte[] written = Arrays.copyOf(buffer, position);
        position = 0;
        return written;
    }
}
