package dev.offload.internal.runtime.codec;

import com.esotericsoftware.kryo.io.Input;
import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.Plain;
import dev.offload.internal.runtime.codec.bytes.RangeStream;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import java.io.InputStream;

/**
 * Walks through plain values, and through the lists that {@link Codec#listOf} makes of them, and passes over the elements
 * of arrays without reading them. The caller knows what comes next.
 */
public final class ValueScanner {
    /** Where the little-endian elements of an array lie. They need not be aligned. */
    public record Elements(ArrayType type, long offset) {
        public Object readFrom(ValueSource source) {
            Object array = type.zeros();
            try (ValueSource.Range range = source.read(offset, type.bytes())) {
                range.readElements(array, 0, type.length());
            }
            return array;
        }
    }

    private static final int READ_AHEAD_BYTES = 256;

    private final ValueSource source;
    private final Input in = new Input(READ_AHEAD_BYTES);
    /** Where the input has its next read. */
    private long readAt;

    public ValueScanner(ValueSource source) {
        this.source = source;
        moveTo(0);
    }

    public boolean atList() {
        return peekTag() == Codec.LIST_TAG;
    }

    /** Passes over a null, if that is next. */
    public boolean skipNull() {
        boolean isNull = peekTag() == Codec.NULL_TAG;
        if (isNull) {
            in.readByte();
        }
        return isNull;
    }

    /** Returns how many items follow. */
    public int enterList() {
        expect(Codec.LIST_TAG);
        return in.readInt();
    }

    public int nextInt() {
        expect(Plain.INT.tag);
        return in.readVarInt(false);
    }

    public String nextString() {
        expect(Plain.STRING.tag);
        return in.readString();
    }

    public Elements nextArray() {
        byte tag = in.readByte();
        while (tag == ArrayRange.PADDING_TAG) {
            tag = in.readByte();
        }
        ArrayType type = new ArrayType(tag, in.readVarInt(true));
        long offset = readAt - (in.limit() - in.position());
        moveTo(offset + type.bytes());
        return new Elements(type, offset);
    }

    private byte peekTag() {
        byte tag = in.readByte();
        in.setPosition(in.position() - 1);
        return tag;
    }

    private void expect(int tag) {
        byte found = in.readByte();
        if (found != tag) {
            throw new IllegalStateException("a stored value has the tag " + found + " in place of " + tag);
        }
    }

    private void moveTo(long offset) {
        readAt = offset;
        in.setInputStream(new ShortReads());
    }

    /** A store fetches all of a range that is opened, so each read opens its own. */
    private final class ShortReads extends InputStream {
        @Override
        public int read() {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] target, int from, int length) {
            int count = (int) Math.min(length, source.length() - readAt);
            if (count == 0) {
                return length == 0 ? 0 : -1;
            }
            try (RangeStream range = new RangeStream(source, readAt, readAt + count)) {
                readAt += count;
                return range.read(target, from, count);
            }
        }
    }
}
