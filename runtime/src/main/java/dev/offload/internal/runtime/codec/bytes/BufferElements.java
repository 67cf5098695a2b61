package dev.offload.internal.runtime.codec.bytes;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Is encoded as the primitive array of a buffer's elements from 0 to its limit, without that array being made. */
public final class BufferElements {
    public final Plain plain;
    private final Buffer buffer;

    /** Takes a buffer of {@code short}, {@code int}, {@code long}, {@code float} or {@code double}. */
    public BufferElements(Buffer buffer) {
        this.buffer = buffer;
        if (buffer instanceof DoubleBuffer) {
            plain = Plain.DOUBLES;
        } else if (buffer instanceof FloatBuffer) {
            plain = Plain.FLOATS;
        } else if (buffer instanceof LongBuffer) {
            plain = Plain.LONGS;
        } else {
            plain = buffer instanceof IntBuffer ? Plain.INTS : Plain.SHORTS;
        }
    }

    /** Of one of these, or of an array. */
    static int lengthOf(Object array) {
        return array instanceof BufferElements elements ? elements.buffer.limit() : Array.getLength(array);
    }

    void copyTo(ByteBuffer target, int from, int count) {
        switch (plain) {
            case DOUBLES -> target.asDoubleBuffer().put(0, (DoubleBuffer) buffer, from, count);
            case FLOATS -> target.asFloatBuffer().put(0, (FloatBuffer) buffer, from, count);
            case LONGS -> target.asLongBuffer().put(0, (LongBuffer) buffer, from, count);
            case INTS -> target.asIntBuffer().put(0, (IntBuffer) buffer, from, count);
            default -> target.asShortBuffer().put(0, (ShortBuffer) buffer, from, count);
        }
    }
}
