package dev.offload.internal.devices;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** A primitive array in device memory, which outlives attempts. */
public interface DeviceBuffer extends AutoCloseable {
    Class<?> arrayType();

    int length();

    long bytes();

    /**
     * Replaces the contents chunk by chunk. {@code source} fills each pinned, little-endian buffer up to its limit, and
     * leaves its position there, while the previous chunk is on its way to the device. Chunks hold whole elements.
     */
    void fill(Consumer<ByteBuffer> source);

    /** Hands out the contents chunk by chunk, each valid during its call, while the next one is on its way. */
    void drain(Consumer<ByteBuffer> sink);

    void write(Object array);

    Object read();

    /** Copies on the device. This allocates, so the caller must keep this buffer from being evicted meanwhile. */
    DeviceBuffer copy();

    /** Frees the memory. Does nothing the second time, and does not throw on a broken device. */
    @Override
    void close();
}
