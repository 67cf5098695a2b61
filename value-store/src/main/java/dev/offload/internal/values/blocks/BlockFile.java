package dev.offload.internal.values.blocks;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** A file for any number of threads. Tests wrap it, to fill it. */
public interface BlockFile extends Closeable {
    /** Fills the buffer. */
    void read(ByteBuffer into, long position) throws IOException;

    /** Writes all that remains. */
    void write(ByteBuffer from, long position) throws IOException;

    void truncate(long size) throws IOException;
}
