package dev.offload.internal.runtime.rank.residents;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.runtime.codec.bytes.ArrayType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Function;

/** Shows a mapped file as the buffer that matches its array. */
final class MappedViews {
    private static final Map<Class<?>, Function<ByteBuffer, Buffer>> VIEWS = Map.of(
            byte[].class, bytes -> bytes,
            short[].class, ByteBuffer::asShortBuffer,
            int[].class, ByteBuffer::asIntBuffer,
            long[].class, ByteBuffer::asLongBuffer,
            float[].class, ByteBuffer::asFloatBuffer,
            double[].class, ByteBuffer::asDoubleBuffer);

    private MappedViews() {}

    static Buffer of(ByteBuffer elements, ArrayType array) {
        return requireNonNull(VIEWS.get(array.type())).apply(elements);
    }
}
