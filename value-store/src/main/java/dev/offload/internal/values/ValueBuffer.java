package dev.offload.internal.values;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;

/** A value that is written in place. Once it is sealed or closed, its buffer is as that of a closed {@link ValueView}. */
public interface ValueBuffer extends AutoCloseable {
    /** What follows the header: little-endian, and zero at first. Its position and limit do not matter. */
    ByteBuffer bytes();

    /**
     * Leaves it to the caller to keep {@link #bytes}, or a view of them, reachable until it seals the value. The reference
     * is cleared once nothing can write to the value any more.
     */
    WeakReference<?> weaken();

    /** Also closes it. */
    ValueRef seal();

    /** Drops the value, unless it is sealed. */
    @Override
    void close();
}
