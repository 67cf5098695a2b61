package dev.offload.internal.runtime.codec.bytes;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies between part of a primitive array and little-endian bytes. */
final class BulkCopy {
    private BulkCopy() {}

    static void toBytes(Object array, int from, int count, byte[] bytes, int offset) {
        if (array instanceof double[] doubles) {
            view(bytes, offset).asDoubleBuffer().put(doubles, from, count);
        } else if (array instanceof float[] floats) {
            view(bytes, offset).asFloatBuffer().put(floats, from, count);
        } else if (array instanceof long[] longs) {
            view(bytes, offset).asLongBuffer().put(longs, from, count);
        } else if (array instanceof int[] ints) {
            view(bytes, offset).asIntBuffer().put(ints, from, count);
        } else if (array instanceof short[] shorts) {
            view(bytes, offset).asShortBuffer().put(shorts, from, count);
        } else if (array instanceof char[] chars) {
            view(bytes, offset).asCharBuffer().put(chars, from, count);
        } else if (array instanceof boolean[] booleans) {
            for (int i = 0; i < count; i++) {
                bytes[offset + i] = (byte) (booleans[from + i] ? 1 : 0);
            }
        } else {
            System.arraycopy(array, from, bytes, offset, count);
        }
    }

    static void fromBytes(Object array, int from, int count, byte[] bytes, int offset) {
        if (array instanceof double[] doubles) {
            view(bytes, offset).asDoubleBuffer().get(doubles, from, count);
        } else if (array instanceof float[] floats) {
            view(bytes, offset).asFloatBuffer().get(floats, from, count);
        } else if (array instanceof long[] longs) {
            view(bytes, offset).asLongBuffer().get(longs, from, count);
        } else if (array instanceof int[] ints) {
            view(bytes, offset).asIntBuffer().get(ints, from, count);
        } else if (array instanceof short[] shorts) {
            view(bytes, offset).asShortBuffer().get(shorts, from, count);
        } else if (array instanceof char[] chars) {
            view(bytes, offset).asCharBuffer().get(chars, from, count);
        } else if (array instanceof boolean[] booleans) {
            for (int i = 0; i < count; i++) {
                booleans[from + i] = bytes[offset + i] != 0;
            }
        } else {
            System.arraycopy(bytes, offset, array, from, count);
        }
    }

    private static ByteBuffer view(byte[] bytes, int offset) {
        return ByteBuffer.wrap(bytes, offset, bytes.length - offset).order(ByteOrder.LITTLE_ENDIAN);
    }
}
