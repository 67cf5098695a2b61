package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Immutable encoded bytes of any size, in chunks of at most {@link #MAX_CHUNK_BYTES}, each full to its array's length.
 */
public final class Payload {
    public static final int MAX_CHUNK_BYTES = 256 * 1024;
    public static final Payload EMPTY = new Payload(List.of(), 0);

    private final List<byte[]> chunks;
    private final long length;

    private Payload(List<byte[]> chunks, long length) {
        this.chunks = chunks;
        this.length = length;
    }

    /** Takes ownership of the bytes. */
    public static Payload of(byte[] bytes) {
        return fitsChunk(bytes) ? new Payload(List.of(bytes), bytes.length) : of(List.of(bytes));
    }

    /** Takes ownership of the chunks. Empty ones are dropped, and those over the limit are split. */
    public static Payload of(List<byte[]> chunks) {
        if (chunks.size() == 1 && fitsChunk(chunks.get(0))) {
            return of(chunks.get(0));
        }
        List<byte[]> fitting = new ArrayList<>(chunks.size());
        long length = 0;
        for (byte[] chunk : chunks) {
            length += chunk.length;
            if (fitsChunk(chunk)) {
                fitting.add(chunk);
                continue;
            }
            for (int from = 0, count; from < chunk.length; from += count) {
                count = Math.min(MAX_CHUNK_BYTES, chunk.length - from);
                fitting.add(Arrays.copyOfRange(chunk, from, from + count));
            }
        }
        return new Payload(List.copyOf(fitting), length);
    }

    public long length() {
        return length;
    }

    /** The arrays themselves, which must not be changed. */
    public List<byte[]> chunks() {
        return chunks;
    }

    private static boolean fitsChunk(byte[] bytes) {
        return bytes.length > 0 && bytes.length <= MAX_CHUNK_BYTES;
    }
}
