package dev.offload.internal.runtime.rank;

import dev.offload.internal.runtime.codec.bytes.BufferElements;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Turns arrays into the buffers that a task declares, and the buffers that it returns into arrays. */
final class BufferViews {
    private static final Map<Class<?>, IntFunction<Buffer>> ALLOCATORS = Map.of(
            ByteBuffer.class, ByteBuffer::allocate,
            ShortBuffer.class, ShortBuffer::allocate,
            IntBuffer.class, IntBuffer::allocate,
            LongBuffer.class, LongBuffer::allocate,
            FloatBuffer.class, FloatBuffer::allocate,
            DoubleBuffer.class, DoubleBuffer::allocate);

    private BufferViews() {}

    static <B extends Buffer> B allocate(Class<B> type, int length) {
        IntFunction<Buffer> allocator = ALLOCATORS.get(type);
        if (allocator == null) {
            throw new IllegalArgumentException("a task cannot allocate a " + type.getSimpleName()
                    + ". Ask for a ByteBuffer, ShortBuffer, IntBuffer, LongBuffer, FloatBuffer or DoubleBuffer.");
        }
        if (length < 0) {
            throw new IllegalArgumentException("the length of a buffer must be 0 or more, not " + length);
        }
        return type.cast(allocator.apply(length));
    }

    /** What is a buffer already, because it is mapped, stays as it is. */
    static @Nullable Object ofArgument(@Nullable Object argument, int listDepth, boolean readOnly) {
        return convert(argument, listDepth, readOnly, array -> array instanceof Buffer ? array : wrap(array, readOnly));
    }

    /** What the codec writes as arrays. A buffer that occurs twice arrives as one array. */
    static @Nullable Object ofResult(@Nullable Object result, int listDepth) {
        IdentityHashMap<Object, Object> arrays = new IdentityHashMap<>(2);
        return convert(
                result,
                listDepth,
                false,
                buffer -> arrays.computeIfAbsent(buffer, first -> new BufferElements((Buffer) buffer)));
    }

    private static @Nullable Object convert(
            @Nullable Object value, int listDepth, boolean readOnly, Function<Object, Object> conversion) {
        if (value == null || listDepth == 0) {
            return value == null ? null : conversion.apply(value);
        }
        List<@Nullable Object> converted = new ArrayList<>();
        for (Object element : (List<?>) value) {
            converted.add(convert(element, listDepth - 1, readOnly, conversion));
        }
        return readOnly ? Collections.unmodifiableList(converted) : converted;
    }

    private static Buffer wrap(Object array, boolean readOnly) {
        if (array instanceof double[] doubles) {
            return readOnly ? DoubleBuffer.wrap(doubles).asReadOnlyBuffer() : DoubleBuffer.wrap(doubles);
        } else if (array instanceof float[] floats) {
            return readOnly ? FloatBuffer.wrap(floats).asReadOnlyBuffer() : FloatBuffer.wrap(floats);
        } else if (array instanceof long[] longs) {
            return readOnly ? LongBuffer.wrap(longs).asReadOnlyBuffer() : LongBuffer.wrap(longs);
        } else if (array instanceof int[] ints) {
            return readOnly ? IntBuffer.wrap(ints).asReadOnlyBuffer() : IntBuffer.wrap(ints);
        } else if (array instanceof short[] shorts) {
            return readOnly ? ShortBuffer.wrap(shorts).asReadOnlyBuffer() : ShortBuffer.wrap(shorts);
        }
        // Bytes are viewed only for @In, and in the order of a mapped resident.
        return ByteBuffer.wrap((byte[]) array).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
    }
}
