package dev.offload.internal.runtime.codec.bytes;

import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One range of a source, as a stream that can also fill arrays. */
public final class RangeStream extends InputStream {
    private final ValueSource.Range range;
    private long remaining;

    public RangeStream(ValueSource source, long from, long to) {
        remaining = to - from;
        range = source.read(from, remaining);
    }

    /** A copy of a short range, in the codec's byte order. */
    static ByteBuffer bytesOf(ValueSource source, long from, int count) {
        byte[] bytes = new byte[count];
        try (ValueSource.Range range = source.read(from, count)) {
            range.readElements(bytes, 0, count);
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int from, int length) {
        if (remaining == 0 || length == 0) {
            return length == 0 ? 0 : -1;
        }
        int count = (int) Math.min(length, remaining);
        readElements(target, from, count, 1);
        return count;
    }

    @Override
    public void close() {
        range.close();
    }

    long remaining() {
        return remaining;
    }

    void readElements(Object array, int from, int count, int elementBytes) {
        range.readElements(array, from, count);
        remaining -= (long) count * elementBytes;
    }
}
