package dev.offload.internal.values;

import java.nio.ByteBuffer;

/** A value that is written in place. Once it is sealed or closed, its buffer is as that of a closed {@link ValueView}. */
public interface ValueBuffer extends AutoCloseable {
    /** What follows the header: little-endian, and zero at first. Its position and limit do not matter. */
    ByteBuffer bytes();

    /** Also closes it. */
    ValueRef seal();

    /** Drops the value, unless it is sealed. */
    @Override
    void close();
}
