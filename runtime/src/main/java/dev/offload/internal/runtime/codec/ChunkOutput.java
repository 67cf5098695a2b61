package dev.offload.internal.runtime.codec;

import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Collects a payload: small writes in a reused buffer, and large arrays straight into chunks of their own. */
final class ChunkOutput extends Output {
    private static final int BUFFER_BYTES = 32 * 1024;

    /** From this size on, it pays to wake idle cores to help with the copy. */
    private static final int FEWEST_SHARED_CHUNKS = 16;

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
        int perChunk = Payload.MAX_CHUNK_BYTES / elementBytes;
        int chunkCount = (length - 1) / perChunk + 1;
        IntStream indices = IntStream.range(0, chunkCount);
        chunks.addAll((chunkCount < FEWEST_SHARED_CHUNKS ? indices : indices.parallel())
                .mapToObj(index -> {
                    int count = Math.min(length - index * perChunk, perChunk);
                    byte[] chunk = SpareChunks.take(count * elementBytes);
                    BulkCopy.toBytes(array, index * perChunk, count, chunk, 0);
                    return chunk;
                })
                .toList());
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
