package dev.offload.internal.values.client;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.values.ValueBuffer;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.ValueWriter;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A value that is written on the heap, and copied when it is sealed. */
final class CopiedBuffer implements ValueBuffer {
    private final ValueWriter writer;
    private final byte[] header;
    private final WeakReference<byte[]> array;
    private @Nullable ByteBuffer bytes;

    CopiedBuffer(int length, byte[] header, ValueWriter writer) {
        bytes = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        array = new WeakReference<>(bytes.array());
        this.header = header.clone();
        this.writer = writer;
    }

    @Override
    public ByteBuffer bytes() {
        return requireNonNull(bytes);
    }

    @Override
    public WeakReference<?> weaken() {
        bytes = null;
        return array;
    }

    @Override
    public ValueRef seal() {
        writer.write(header);
        writer.write(requireNonNull(array.get()));
        return writer.seal();
    }

    @Override
    public void close() {
        writer.close();
    }
}
