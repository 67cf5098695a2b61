package dev.offload.internal.runtime.codec.bytes;

/** Gives any range of one encoded value. What it throws comes out of the codec unchanged. */
public interface ValueSource {
    /** One range, which is read in order, and perhaps not to its end. */
    interface Range extends AutoCloseable {
        /** Fills part of a primitive array of any type from little-endian bytes. It is never asked for more than remain. */
        void readElements(Object array, int from, int count);

        @Override
        void close();
    }

    long length();

    Range read(long offset, long length);
}
