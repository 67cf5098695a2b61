package dev.offload.internal.runtime.codec.bytes;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies between part of a primitive array and little-endian bytes. A buffer is used from its position, which stays. */
final class BulkCopy {
    private BulkCopy() {}

    static void toBytes(Object array, int from, int count, byte[] bytes, int offset) {
        if (array instanceof byte[]) {
            System.arraycopy(array, from, bytes, offset, count);
        } else {
            put(array, from, count, view(bytes, offset));
        }
    }

    static void fromBytes(Object array, int from, int count, byte[] bytes, int offset) {
        if (array instanceof byte[]) {
            System.arraycopy(bytes, offset, array, from, count);
        } else {
            get(array, from, count, view(bytes, offset));
        }
    }

    static void fromBytes(Object array, int from, int count, ByteBuffer source) {
        get(array, from, count, source.duplicate().order(ByteOrder.LITTLE_ENDIAN));
    }

    private static void put(Object array, int from, int count, ByteBuffer target) {
        if (array instanceof double[] doubles) {
            target.asDoubleBuffer().put(doubles, from, count);
        } else if (array instanceof float[] floats) {
            target.asFloatBuffer().put(floats, from, count);
        } else if (array instanceof long[] longs) {
            target.asLongBuffer().put(longs, from, count);
        } else if (array instanceof int[] ints) {
            target.asIntBuffer().put(ints, from, count);
        } else if (array instanceof short[] shorts) {
            target.asShortBuffer().put(shorts, from, count);
        } else if (array instanceof char[] chars) {
            target.asCharBuffer().put(chars, from, count);
        } else if (array instanceof boolean[] booleans) {
            for (int i = 0; i < count; i++) {
                target.put((byte) (booleans[from + i] ? 1 : 0));
            }
        } else if (array instanceof BufferElements elements) {
            elements.copyTo(target, from, count);
        } else {
            target.put((byte[]) array, from, count);
        }
    }

    private static void get(Object array, int from, int count, ByteBuffer source) {
        if (array instanceof double[] doubles) {
            source.asDoubleBuffer().get(doubles, from, count);
        } else if (array instanceof float[] floats) {
            source.asFloatBuffer().get(floats, from, count);
        } else if (array instanceof long[] longs) {
            source.asLongBuffer().get(longs, from, count);
        } else if (array instanceof int[] ints) {
            source.asIntBuffer().get(ints, from, count);
        } else if (array instanceof short[] shorts) {
            source.asShortBuffer().get(shorts, from, count);
        } else if (array instanceof char[] chars) {
            source.asCharBuffer().get(chars, from, count);
        } else if (array instanceof boolean[] booleans) {
            for (int i = 0; i < count; i++) {
                booleans[from + i] = source.get() != 0;
            }
        } else {
            source.get((byte[]) array, from, count);
        }
    }

    private static ByteBuffer view(byte[] bytes, int offset) {
        return ByteBuffer.wrap(bytes, offset, bytes.length - offset).order(ByteOrder.LITTLE_ENDIAN);
    }
}
