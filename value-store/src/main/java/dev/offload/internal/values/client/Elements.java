package dev.offload.internal.values.client;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** Copies between part of a primitive array and a little-endian buffer, whose position moves on. */
final class Elements {
    private Elements() {}

    /** Also checks the range. */
    static int sizeOf(Object array, int from, int count) {
        Objects.checkFromIndexSize(from, count, Array.getLength(array));
        if (array instanceof byte[] || array instanceof boolean[]) {
            return 1;
        } else if (array instanceof double[] || array instanceof long[]) {
            return 8;
        } else if (array instanceof float[] || array instanceof int[]) {
            return 4;
        } else if (array instanceof short[] || array instanceof char[]) {
            return 2;
        }
        throw new IllegalArgumentException(array.getClass().getTypeName() + " is not an array of a primitive type");
    }

    static void put(ByteBuffer to, Object array, int from, int count, int size) {
        int start = to.position();
        if (array instanceof byte[] bytes) {
            to.put(bytes, from, count);
        } else if (array instanceof double[] doubles) {
            to.asDoubleBuffer().put(doubles, from, count);
        } else if (array instanceof long[] longs) {
            to.asLongBuffer().put(longs, from, count);
        } else if (array instanceof float[] floats) {
            to.asFloatBuffer().put(floats, from, count);
        } else if (array instanceof int[] ints) {
            to.asIntBuffer().put(ints, from, count);
        } else if (array instanceof short[] shorts) {
            to.asShortBuffer().put(shorts, from, count);
        } else if (array instanceof char[] chars) {
            to.asCharBuffer().put(chars, from, count);
        } else {
            boolean[] booleans = (boolean[]) array;
            for (int i = 0; i < count; i++) {
                to.put(start + i, (byte) (booleans[from + i] ? 1 : 0));
            }
        }
        to.position(start + count * size);
    }

    static void get(ByteBuffer source, Object array, int from, int count, int size) {
        int start = source.position();
        if (array instanceof byte[] bytes) {
            source.get(bytes, from, count);
        } else if (array instanceof double[] doubles) {
            source.asDoubleBuffer().get(doubles, from, count);
        } else if (array instanceof long[] longs) {
            source.asLongBuffer().get(longs, from, count);
        } else if (array instanceof float[] floats) {
            source.asFloatBuffer().get(floats, from, count);
        } else if (array instanceof int[] ints) {
            source.asIntBuffer().get(ints, from, count);
        } else if (array instanceof short[] shorts) {
            source.asShortBuffer().get(shorts, from, count);
        } else if (array instanceof char[] chars) {
            source.asCharBuffer().get(chars, from, count);
        } else {
            boolean[] booleans = (boolean[]) array;
            for (int i = 0; i < count; i++) {
                booleans[from + i] = source.get(start + i) != 0;
            }
        }
        source.position(start + count * size);
    }

    /** For an element that lies across two blocks. */
    static ByteBuffer bufferForOne(int size) {
        return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
