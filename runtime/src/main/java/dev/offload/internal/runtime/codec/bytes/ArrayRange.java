package dev.offload.internal.runtime.codec.bytes;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.io.Input;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Where the little-endian elements of a primitive array lie in an encoded value, so that a buffer can view them in place.
 *
 * @param offset a multiple of 8
 */
public record ArrayRange(ArrayType type, long offset) {
    /** Stored format: a reader skips this tag, before a value and within a graph. */
    public static final byte PADDING_TAG = 33;

    /** A smaller array is not worth the padding, and is cheaper to copy than to map. */
    private static final int FEWEST_BYTES = 4096;

    private static final int ALIGNMENT = Long.BYTES;
    private static final int MOST_HEADER_BYTES = 2 * ALIGNMENT;

    /** Null unless the value is an array whose elements are aligned. */
    public static @Nullable ArrayRange of(ValueSource value) {
        return at(value, 0, value.length());
    }

    /** The 8 bytes that make a value of the elements that follow them. */
    public static byte[] headerOf(ArrayType type) {
        byte[] prefix = type.prefix();
        byte[] header = new byte[ALIGNMENT];
        Arrays.fill(header, PADDING_TAG);
        System.arraycopy(prefix, 0, header, ALIGNMENT - prefix.length, prefix.length);
        return header;
    }

    /** Whether the value is an array that is large enough to be aligned. */
    public static boolean isLarge(@Nullable Object value) {
        Plain plain = value == null ? null : Plain.ofValue(value);
        return value != null
                && plain != null
                && plain.isArray()
                && (long) BufferElements.lengthOf(value) * plain.elementBytes >= FEWEST_BYTES;
    }

    /** Comes just before a large array is written. */
    public static void pad(ChunkOutput out, Object array) {
        Plain plain = requireNonNull(Plain.ofValue(array));
        int prefixBytes = new ArrayType(plain.tag, BufferElements.lengthOf(array)).prefix().length;
        for (int left = paddingAt(out.total(), prefixBytes); left > 0; left--) {
            out.writeByte(PADDING_TAG);
        }
    }

    static @Nullable ArrayRange at(ValueSource value, long from, long to) {
        Input header = new Input(RangeStream.bytesOf(value, from, (int) Math.min(MOST_HEADER_BYTES, to - from))
                .array());
        byte tag = header.readByte();
        while (tag == PADDING_TAG) {
            tag = header.readByte();
        }
        if (!Plain.isTagOfArray(tag)) {
            return null;
        }
        ArrayType type = new ArrayType(tag, header.readVarInt(true));
        long offset = from + header.position();
        return offset % ALIGNMENT == 0 ? new ArrayRange(type, offset) : null;
    }

    private static int paddingAt(long offset, int prefixBytes) {
        return Math.floorMod(-(offset + prefixBytes), ALIGNMENT);
    }
}
