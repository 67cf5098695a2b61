package dev.offload.internal.runtime.codec.bytes;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;

/** Works out the codec's digest of a primitive array from its encoded elements, as they pass. */
public final class ArrayDigest {
    private static final int PIECE_BYTES = 32 * 1024;

    private final HashStream128 hash = Hashing.xxh3_128().hashStream();

    public ArrayDigest(ArrayType type) {
        hash.putBytes(type.prefix());
    }

    public void add(byte[] elements, int length) {
        hash.putBytes(elements, 0, length);
    }

    /** Takes all that remains. */
    public void add(ByteBuffer elements) {
        byte[] piece = new byte[Math.min(PIECE_BYTES, elements.remaining())];
        while (elements.hasRemaining()) {
            int count = Math.min(piece.length, elements.remaining());
            elements.get(piece, 0, count);
            add(piece, count);
        }
    }

    public long get() {
        return hash.get().getAsLong();
    }
}
