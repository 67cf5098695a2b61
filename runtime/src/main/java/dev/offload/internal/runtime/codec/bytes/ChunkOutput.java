package dev.offload.internal.runtime.codec.bytes;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import com.esotericsoftware.kryo.io.Output;
import dev.offload.internal.recovery.Payload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Collects a payload: small writes in a reused buffer, and large arrays straight into chunks of their own. With a {@link Spill},
 * all goes there instead once there is too much.
 */
public final class ChunkOutput extends Output {
    private static final int BUFFER_BYTES = 32 * 1024;
    private static final int SMALL_BUFFER_BYTES = 1024;

    /** From this size on, it pays to wake idle cores to help with the copy. */
    private static final int FEWEST_SHARED_CHUNKS = 16;

    private final List<byte[]> chunks = new ArrayList<>();

    private final @Nullable HashStream128 hash;
    private @Nullable Spill spill;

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

    /** The same, for use again and again. */
    public static ChunkOutput hashingInBulk() {
        return new ChunkOutput(BUFFER_BYTES, Hashing.xxh3_128().hashStream());
    }

    /** Holds until it is called with null. */
    public void spillTo(@Nullable Spill spill) {
        this.spill = spill;
    }

    void writeArray(Object array, int elementBytes) {
        int length = BufferElements.lengthOf(array);
        writeVarInt(length, true);
        if (length <= capacity / elementBytes) {
            require(length * elementBytes);
            BulkCopy.toBytes(array, 0, length, buffer, position);
            position += length * elementBytes;
            return;
        }
        total += (long) length * elementBytes;
        sealChunk();
        if (hash != null) {
            passThroughBuffer(array, length, elementBytes, (bytes, count) -> hash.putBytes(bytes, 0, count));
            return;
        }
        if (spill != null && spill.hasBegun()) {
            if (array instanceof BufferElements) {
                passThroughBuffer(array, length, elementBytes, spill::write);
            } else {
                spill.write(array, length);
            }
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

    /** Returns what was written, and starts afresh. It is empty if that went to the spill. */
    public Payload take() {
        if (hash != null) {
            return Payload.of(takeHash(hash).toByteArray());
        }
        if (total == 0 && !isOverSpillLimit(position)) {
            return Payload.of(drainBuffer());
        }
        sealChunk();
        Payload payload = Payload.of(chunks);
        reset();
        return payload;
    }

    /** For one that hashes: returns 64 bits of the digest, and starts afresh. */
    public long takeDigest() {
        return takeHash(requireNonNull(hash)).getAsLong();
    }

    @Override
    public void reset() {
        super.reset();
        chunks.clear();
        if (hash != null) {
            hash.reset();
        }
    }

    @Override
    protected boolean require(int bytes) {
        if (capacity - position >= bytes) {
            return false;
        }
        sealChunk();
        return true;
    }

    private void passThroughBuffer(Object array, int length, int elementBytes, ArrayType.Sink sink) {
        for (int from = 0, count; from < length; from += count) {
            count = Math.min(length - from, capacity / elementBytes);
            BulkCopy.toBytes(array, from, count, buffer, 0);
            sink.accept(buffer, count * elementBytes);
        }
    }

    private HashValue128 takeHash(HashStream128 stream) {
        sealChunk();
        HashValue128 digest = stream.get();
        reset();
        return digest;
    }

    private void sealChunk() {
        total += position;
        if (hash != null) {
            hash.putBytes(buffer, 0, position);
        } else if (spill != null && isOverSpillLimit(total)) {
            for (byte[] chunk : chunks) {
                spill.write(chunk, chunk.length);
            }
            chunks.clear();
            spill.write(buffer, position);
        } else {
            chunks.add(drainBuffer());
        }
        position = 0;
    }

    private boolean isOverSpillLimit(long bytes) {
        return spill != null && bytes > spill.mostSmallBytes;
    }

    private byte[] drainBuffer() {
        byte[] written = Arrays.copyOf(buffer, position);
        position = 0;
        return written;
    }
}
