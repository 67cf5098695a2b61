package dev.offload.internal.recovery;

import org.jspecify.annotations.Nullable;

/**
 * One making of a value. A value that is made again has other bytes, even if they are equal.
 *
 * @param id the stores' name for them; 0 if they are inline
 * @param checksum 0 if it cannot be compared
 * @param storeChecksum what the stores check their transfers with. It is only handed on.
 * @param inline the bytes themselves, if they are few enough to ride in messages
 */
public record ValueBytes(
        long id,
        long length,
        long checksum,
        long storeChecksum,
        @Nullable Payload inline) {
    public static ValueBytes inStore(long id, long length, long checksum, long storeChecksum) {
        return new ValueBytes(id, length, checksum, storeChecksum, null);
    }

    public static ValueBytes inline(Payload bytes, long checksum) {
        return new ValueBytes(0, bytes.length(), checksum, 0, bytes);
    }
}
