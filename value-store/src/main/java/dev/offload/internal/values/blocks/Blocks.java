package dev.offload.internal.values.blocks;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The unit in which values are allocated, checksummed and sent. It is a multiple of every page size that Linux uses. */
public final class Blocks {
    public static final int BYTES = 64 << 10;

    private Blocks() {}

    public static int toHold(long bytes) {
        return Math.toIntExact((bytes + BYTES - 1) / BYTES);
    }

    public static long bytesOf(int blocks) {
        return (long) blocks * BYTES;
    }

    /** Leaves the position as it is. */
    public static int crcOf(ByteBuffer block) {
        CRC32C crc = new CRC32C();
        crc.update(block.duplicate());
        return (int) crc.getValue();
    }

    /** A value's checksum, from the CRCs of its blocks. Journals and files hold it, so it must not change. */
    public static long checksumOf(long length, int[] crcs) {
        long sum = mix(length);
        for (int crc : crcs) {
            sum = mix(sum ^ Integer.toUnsignedLong(crc));
        }
        return sum;
    }

    /** A step of SplitMix64, which maps no two numbers to one. */
    private static long mix(long value) {
        long bits = value + 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
