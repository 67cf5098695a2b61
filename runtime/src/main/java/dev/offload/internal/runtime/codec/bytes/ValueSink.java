package dev.offload.internal.runtime.codec.bytes;

/**
 * Takes the bytes of one value, whose length is not known beforehand. It hears nothing of a value that stays small. What it throws
 * comes out of the codec unchanged.
 */
public interface ValueSink {
    /** Appends part of a primitive array of any type, little-endian. A boolean is a byte of 0 or 1. */
    void writeElements(Object array, int from, int count);

    /** Forgets what was written, because the value is to be written again from its start. */
    void restart();
}
