package dev.offload.internal.runtime.codec.bytes;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import com.esotericsoftware.kryo.io.Output;
import dev.offload.internal.recovery.Payload;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Collects a payload: small writes in a reused buffer, and large arrays straight into chunks of their own. */
public final class ChunkOutput extends Output {
    private static final int BUFFER_BYTES = 32 * 1024;
    private static final int SMALL_BUFFER_BYTES = 1024;

    /** From this size on, it pays to wake idle cores to help with the copy. */
    private static final int FEWEST_SHARED_CHUNKS = 16;

    private final List<byte[]> chunks = new ArrayList<>();

    private final @Nullable HashStream128 hash;

    public ChunkOutput() {
        this(BUFFER_BYTES, null);
    }

    private ChunkOutput(int bufferBytes, @Nullable HashStream128 hash) {
        super(bufferBytes);
        this.hash = hash;
    }

    public static ChunkOutput small() {
        return new ChunkOutput(SMALL_BUFFER_BYTES, null);
    }

    /** One that keeps nothing but a digest, which is what {@link #take} then returns. */
    public static ChunkOutput hashing() {
        return new ChunkOutput(SMALL_BUFFER_BYTES, Hashing.xxh3_128().hashStream());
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
        if (hash != null) {
            ArrayType.of(array.getClass(), length)
                    .streamElements(array, buffer, (bytes, count) -> hash.putBytes(bytes, 0, count));
            return;
        }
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
    public Payload take() {
        if (hash != null) {
            sealChunk();
            byte[] digest = hash.get().toByteArray();
            hash.reset();
            return Payload.of(digest);
        }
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
        if (hash == null) {
            chunks.add(drainBuffer());
        } else {
            hash.putBytes(buffer, 0, position);
            position = 0;
        }
    }

    private byte[] drainBuffer() {
        byte[] written = Arrays.copyOf(buffer, position);
        position = 0;
        return written;
    }
}
