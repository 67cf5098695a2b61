package dev.offload.internal.store.objects;

/** Where a blob is, and the length and CRC32C that its bytes must have. */
public record BlobRef(int segment, long number, long length, int crc) {
    public static final int MAX_CHUNK_BYTES = 256 << 10;
}
