package dev.offload.internal.values;

import java.io.InputStream;
import java.nio.BufferUnderflowException;

/** Reads a range of a value, which stays where it is until this is closed. */
public abstract class ValueReader extends InputStream {
    public abstract long remaining();

    @Override
    public abstract int read();

    @Override
    public abstract int read(byte[] bytes, int offset, int length);

    /** Fills part of an array of any primitive type, little-endian. Throws {@link BufferUnderflowException} if too little remains. */
    public abstract void readElements(Object array, int from, int count);

    @Override
    public abstract long skip(long bytes);

    @Override
    public int available() {
        return (int) Math.min(Integer.MAX_VALUE, remaining());
    }

    @Override
    public abstract void close();
}
