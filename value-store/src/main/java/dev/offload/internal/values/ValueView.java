package dev.offload.internal.values;

import java.nio.ByteBuffer;

/**
 * A range of a value, in place. After {@link #close}, touching the buffer or a slice of it throws an
 * {@link InternalError}, or crashes the JVM if native code does it. Where views are copies, it keeps its bytes.
 */
public interface ValueView extends AutoCloseable {
    /** Read-only and little-endian. */
    ByteBuffer bytes();

    @Override
    void close();
}
