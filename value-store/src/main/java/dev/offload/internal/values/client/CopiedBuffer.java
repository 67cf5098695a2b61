package dev.offload.internal.values.client;

import dev.offload.internal.values.ValueBuffer;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.ValueWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A value that is written on the heap, and copied when it is sealed. */
final class CopiedBuffer implements ValueBuffer {
    private final ValueWriter writer;
    private final byte[] header;
    private final ByteBuffer bytes;

    CopiedBuffer(ByteBuffer bytes, byte[] header, ValueWriter writer) {
        this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
        this.header = header.clone();
        this.writer = writer;
    }

    @Override
    public ByteBuffer bytes() {
        return bytes;
    }

    @Override
    public ValueRef seal() {
        writer.write(header);
        writer.write(bytes.duplicate().clear());
        return writer.seal();
    }

    @Override
    public void close() {
        writer.close();
    }
}
