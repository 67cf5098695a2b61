package dev.offload.internal.values;

import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Writes a value of any length. Nobody sees it before {@link #seal}. */
public abstract class ValueWriter extends OutputStream {
    @Override
    public abstract void write(int oneByte);

    @Override
    public void write(byte[] bytes) {
        writeElements(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        writeElements(bytes, offset, length);
    }

    /** Takes all that remains. */
    public abstract void write(ByteBuffer bytes);

    /** Writes part of an array of any primitive type, little-endian. */
    public abstract void writeElements(Object array, int from, int count);

    /** Also closes it. */
    public abstract ValueRef seal();

    /** Drops the value, unless it is sealed. */
    @Override
    public abstract void close();
}
