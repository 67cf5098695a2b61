package dev.offload.internal.runtime.call;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * What a call keeps of an argument of which each member of a gang gets a part.
 *
 * @param length that of its encoding
 * @param bytes what goes into the call's key: the encoding of a small array, and the keys of the encoding's chunks for a
 *     large one, which is in a store
 */
public record DistributedArray(long length, Payload bytes) {
    /** A stored format: keys take the chunks' keys from here on. */
    private static final long LARGE_BYTES = 1 << 20;

    private static final int KEY_BYTES = 2 * Long.BYTES;

    /** Makes no copy of a large array. */
    static DistributedArray of(Object array, ArrayType type, Codec codec) {
        byte[] prefix = type.prefix();
        long length = prefix.length + type.bytes();
        if (length < LARGE_BYTES) {
            return new DistributedArray(length, codec.encode(array));
        }
        int chunks = (int) ((type.bytes() - 1) / Payload.MAX_CHUNK_BYTES) + 1;
        ByteBuffer keys = ByteBuffer.allocate((1 + chunks) * KEY_BYTES).order(ByteOrder.LITTLE_ENDIAN);
        ArrayType.Sink addKey = (chunk, count) -> {
            Key key = keyOf(chunk, count);
            keys.putLong(key.high()).putLong(key.low());
        };
        addKey.accept(prefix, prefix.length);
        type.streamElements(array, new byte[Payload.MAX_CHUNK_BYTES], addKey);
        return new DistributedArray(length, Payload.of(keys.array()));
    }

    /** Where it stands among the call's large arguments: at a position that no parameter has. */
    public static int positionOf(int index) {
        return -1 - index;
    }

    public boolean isLarge() {
        return length >= LARGE_BYTES;
    }

    /** Equal for equal arrays. */
    Key digest() {
        byte[] keys = Texts.unpack(bytes).array();
        return keyOf(keys, keys.length);
    }

    private static Key keyOf(byte[] bytes, int count) {
        HashValue128 hash = Hashing.xxh3_128().hashBytesTo128Bits(bytes, 0, count);
        return new Key(hash.getMostSignificantBits(), hash.getLeastSignificantBits());
    }
}
