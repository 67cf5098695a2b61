package dev.offload.internal.runtime.codec.bytes;

import static java.util.Objects.requireNonNull;

import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The kind and length of a primitive array. It lets an array be encoded or decoded piece by piece, with no second copy.
 *
 * @param tag as {@code Codec} writes it
 */
public record ArrayType(int tag, int length) {
    /** Takes part of a buffer, which is valid during the call. */
    public interface Sink {
        void accept(byte[] bytes, int length);
    }

    /** Null unless the value is a primitive array. */
    public static @Nullable ArrayType of(Object value) {
        Plain plain = Plain.of(value.getClass());
        return plain != null && plain.isArray() ? new ArrayType(plain.tag, Array.getLength(value)) : null;
    }

    public static ArrayType of(Class<?> arrayType, int length) {
        return new ArrayType(requireNonNull(Plain.of(arrayType)).tag, length);
    }

    public Class<?> type() {
        return Plain.ofTag(tag).type;
    }

    /** The size of the elements. */
    public long bytes() {
        return (long) length * Plain.ofTag(tag).elementBytes;
    }

    public Object zeros() {
        return Array.newInstance(type().getComponentType(), length);
    }

    public Object copyOf(Object array) {
        Object copy = zeros();
        System.arraycopy(array, 0, copy, 0, length);
        return copy;
    }

    /** A new array of the little-endian elements that remain in the buffer. */
    public Object read(ByteBuffer elements) {
        Object array = zeros();
        BulkCopy.fromBytes(array, 0, length, elements);
        return array;
    }

    /** What comes before the elements in the array's encoding. */
    public byte[] prefix() {
        Output out = new Output(1 + Long.BYTES);
        out.writeByte(tag);
        out.writeVarInt(length, true);
        return out.toBytes();
    }

    /** Passes the encoded elements through a buffer. */
    public void streamElements(Object array, byte[] buffer, Sink sink) {
        streamElements(array, 0, bytes(), buffer, sink);
    }

    /** The same for a range of their bytes, which must not cut an element. */
    public void streamElements(Object array, long fromByte, long toByte, byte[] buffer, Sink sink) {
        int elementBytes = Plain.ofTag(tag).elementBytes;
        int end = (int) (toByte / elementBytes);
        for (int from = (int) (fromByte / elementBytes), count; from < end; from += count) {
            count = Math.min(end - from, buffer.length / elementBytes);
            BulkCopy.toBytes(array, from, count, buffer, 0);
            sink.accept(buffer, count * elementBytes);
        }
    }
}
