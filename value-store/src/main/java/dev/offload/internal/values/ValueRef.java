package dev.offload.internal.values;

/**
 * Names immutable bytes. A value that is made again has another id, and the same checksum if it has the same bytes.
 *
 * @param id positive if a store drew it
 */
public record ValueRef(long id, long length, long checksum) {
    public ValueRef {
        if (length < 0) {
            throw new IllegalArgumentException("a value cannot have " + length + " bytes");
        }
    }

    /** For bytes that no store wrote, to be read from a {@link SavedCopy.Raw}. The caller draws a negative id. */
    public static ValueRef ofCrc32c(long id, long length, int crc) {
        if (id >= 0) {
            throw new IllegalArgumentException("the id " + id + " could be one that a store draws");
        }
        return new ValueRef(id, length, Integer.toUnsignedLong(crc));
    }

    /** If so, its checksum cannot be compared with that of a value which a store wrote. */
    public boolean hasCrc32c() {
        return id < 0;
    }

    @Override
    public String toString() {
        return "value " + Long.toHexString(id) + " (" + length + " bytes)";
    }
}
