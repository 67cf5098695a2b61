package dev.offload.internal.runtime.rank.values;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Location;
import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.ListIndex;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import dev.offload.internal.runtime.stored.InlineLimits;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.StoreCodec;
import dev.offload.internal.runtime.stored.StoreFailure;
import dev.offload.internal.runtime.stored.StoreSink;
import dev.offload.internal.values.ValueBuffer;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.ValueView;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The buffers through which one attempt reads and writes values in the store itself. They are revoked when it is closed.
 * The task's threads may allocate; the rest is for the rank's task thread.
 */
public final class StoreBuffers {
    private static final Map<Class<?>, Function<ByteBuffer, Buffer>> VIEWS = Map.of(
            byte[].class, bytes -> bytes,
            short[].class, ByteBuffer::asShortBuffer,
            int[].class, ByteBuffer::asIntBuffer,
            long[].class, ByteBuffer::asLongBuffer,
            float[].class, ByteBuffer::asFloatBuffer,
            double[].class, ByteBuffer::asDoubleBuffer);

    /** A {@code ByteBuffer} is not among them, since it is a value of its own kind. */
    private static final Map<Class<?>, Class<?>> ARRAYS = Map.of(
            ShortBuffer.class, short[].class,
            IntBuffer.class, int[].class,
            LongBuffer.class, long[].class,
            FloatBuffer.class, float[].class,
            DoubleBuffer.class, double[].class);

    private static final long LEAST_BYTES_BETWEEN_COLLECTIONS = 256 << 20;

    /** {@code memory} outlasts the buffer while the task has a slice of it. */
    private record Allocated(
            WeakReference<Buffer> buffer, WeakReference<?> memory, ValueBuffer value, long bytes, long store) {}

    private final List<ValueView> views = new ArrayList<>();
    private final List<Allocated> allocated = new ArrayList<>(1);
    private final StoreCodec codec;
    private long allocatedBytes;
    private long collectAtBytes = LEAST_BYTES_BETWEEN_COLLECTIONS;

    public StoreBuffers(StoreCodec codec) {
        this.codec = codec;
    }

    /** Whether an array of this buffer's type and length belongs in the store, and can be mapped. */
    public static boolean isLarge(Class<?> type, int length) {
        Class<?> array = ARRAYS.get(type);
        long bytes = array == null ? 0 : ArrayType.of(array, length).bytes();
        return bytes > InlineLimits.RESULT_BYTES && bytes <= Integer.MAX_VALUE;
    }

    /** Decodes a value, with a buffer in place of each array that lies within so many lists and can be viewed. */
    public @Nullable Object view(LocatedValue value, int listDepth) {
        return codec.read(value, source -> {
            Object viewed = null;
            if (value.bytes().inline() == null && listDepth <= 1) {
                viewed = listDepth == 0 ? view(value, ArrayRange.of(source)) : viewAll(value, source);
            }
            Object decoded = viewed != null ? viewed : codec.codec().decode(source);
            return listDepth == 0 && decoded != null && value.bytes().inline() != null ? offHeap(decoded) : decoded;
        });
    }

    /** The same for one element of a list, which is all that is read. */
    public @Nullable Object viewPart(LocatedValue value, int element) {
        return codec.read(value, source -> {
            ListIndex index = value.bytes().inline() == null ? ListIndex.of(source) : null;
            Buffer viewed = index != null && element < index.size() ? view(value, index.arrayAt(element)) : null;
            return viewed != null ? viewed : codec.codec().decodePart(source, element);
        });
    }

    public synchronized Buffer allocate(Class<?> type, int length) {
        ArrayType array = ArrayType.of(requireNonNull(ARRAYS.get(type)), length);
        try {
            if (allocatedBytes >= collectAtBytes) {
                freeDropped();
            }
            ValueStore store = codec.store();
            ValueBuffer value = store.allocate(ArrayRange.headerOf(array), (int) array.bytes());
            Buffer buffer = requireNonNull(VIEWS.get(array.type())).apply(value.bytes());
            allocated.add(new Allocated(
                    new WeakReference<>(buffer),
                    value.weaken(),
                    value,
                    array.bytes(),
                    store.address().id()));
            allocatedBytes += array.bytes();
            return buffer;
        } catch (ValueException e) {
            throw failureOf(e);
        }
    }

    /** Null unless the result is all of an allocated buffer. */
    public synchronized @Nullable Location seal(@Nullable Object result, Runnable beforeSeal) {
        Allocated found = result instanceof Buffer buffer && buffer.limit() == buffer.capacity()
                ? allocated.stream()
                        .filter(one -> one.buffer.refersTo(buffer))
                        .findAny()
                        .orElse(null)
                : null;
        if (found == null) {
            return null;
        }
        try (ValueBuffer value = found.value) {
            beforeSeal.run();
            return StoreSink.sealed(value.seal(), 0, found.store);
        } catch (ValueException e) {
            throw failureOf(e);
        } finally {
            Reference.reachabilityFence(result);
        }
    }

    public synchronized void close() {
        views.forEach(ValueView::close);
        allocated.forEach(one -> one.value.close());
    }

    /** A loop that takes a new buffer for each step puts next to nothing on the heap, and so causes no collection. */
    private void freeDropped() {
        System.gc();
        allocated.removeIf(one -> {
            boolean dropped = one.memory.refersTo(null);
            if (dropped) {
                one.value.close();
                allocatedBytes -= one.bytes;
            }
            return dropped;
        });
        collectAtBytes = allocatedBytes + Math.max(allocatedBytes, LEAST_BYTES_BETWEEN_COLLECTIONS);
    }

    /** Null if few of its elements can be viewed, so that decoding all is cheaper. */
    private @Nullable List<@Nullable Object> viewAll(LocatedValue value, ValueSource source) {
        ListIndex index = ListIndex.of(source);
        if (index == null || value.bytes().length() < (long) index.size() * InlineLimits.RESULT_BYTES) {
            return null;
        }
        List<@Nullable Object> elements = new ArrayList<>();
        for (int i = 0; i < index.size(); i++) {
            Buffer viewed = view(value, index.arrayAt(i));
            elements.add(viewed != null ? viewed : codec.codec().decodePart(source, i));
        }
        return elements;
    }

    private @Nullable Buffer view(LocatedValue value, @Nullable ArrayRange range) {
        Function<ByteBuffer, Buffer> typed =
                range == null ? null : VIEWS.get(range.type().type());
        if (range == null || typed == null || range.type().bytes() > Integer.MAX_VALUE) {
            return null;
        }
        ValueView view = codec.store()
                .view(value.ref(), range.offset(), (int) range.type().bytes(), value.sources());
        views.add(view);
        return typed.apply(view.bytes());
    }

    /** A small resident is a direct buffer too, since tasks hand such buffers to native code. */
    private static Object offHeap(Object array) {
        ArrayType type = ArrayType.of(array);
        if (type == null || !VIEWS.containsKey(type.type())) {
            return array;
        }
        ByteBuffer elements = ByteBuffer.allocateDirect((int) type.bytes());
        type.streamElements(
                array, new byte[InlineLimits.VERSION_BYTES], (bytes, length) -> elements.put(bytes, 0, length));
        return VIEWS.get(type.type()).apply(elements.flip().asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN));
    }

    /** What was in a store that has died is gone, so the attempt runs again. */
    private static StoreFailure failureOf(ValueException e) {
        return new StoreFailure(e, null, e.kind() != ValueException.Kind.STORE_LOST);
    }
}
