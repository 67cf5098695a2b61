package dev.offload.internal.store.log;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.zip.CRC32C;

/** The header that lets a frame be found and checked without trusting any byte around it. */
public final class Frame {
    static final int HEADER_BYTES = 28;
    /** Chronicle starts each document at a multiple of this. */
    static final int ALIGNMENT = 4;

    private static final int MARKER = 0x4C46_4FF7;
    private static final int CRC_AT = 4;
    private static final int FORMAT_AT = 8;
    private static final int LENGTH_AT = 12;
    private static final int SEQUENCE_AT = 16;
    private static final int OFFSET_AT = 24;

    private final ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
    private final CRC32C crc = new CRC32C();

    public static void checkLength(byte[] payload, int length) {
        Objects.checkFromIndexSize(0, length, payload.length);
        if (length > Journal.MAX_FRAME_BYTES) {
            throw new IllegalArgumentException("A frame of " + length + " bytes is too large: put it in a blob.");
        }
    }

    /** The header for a payload, in an array that the next call reuses. */
    byte[] encodeHeader(byte[] payload, int length, long sequence, long fileOffset) {
        header.putInt(0, MARKER)
                .putInt(FORMAT_AT, Manifest.FORMAT)
                .putInt(LENGTH_AT, length)
                .putLong(SEQUENCE_AT, sequence)
                .putInt(OFFSET_AT, (int) fileOffset);
        crc.reset();
        crc.update(header.array(), FORMAT_AT, HEADER_BYTES - FORMAT_AT);
        crc.update(payload, 0, length);
        return header.putInt(CRC_AT, (int) crc.getValue()).array();
    }

    /** The offset tells a real frame from the copy of one inside a payload. */
    static boolean startsAt(ByteBuffer bytes, int at, long fileOffset) {
        return bytes.getInt(at) == MARKER
                && bytes.getInt(at + OFFSET_AT) == (int) fileOffset
                && Integer.compareUnsigned(length(bytes, at), Journal.MAX_FRAME_BYTES) <= 0;
    }

    static boolean passesCrc(ByteBuffer bytes, int at) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.array(), bytes.arrayOffset() + at + FORMAT_AT, HEADER_BYTES - FORMAT_AT + length(bytes, at));
        return crc(bytes, at) == (int) crc.getValue();
    }

    static int crc(ByteBuffer bytes, int at) {
        return bytes.getInt(at + CRC_AT);
    }

    static int format(ByteBuffer bytes, int at) {
        return bytes.getInt(at + FORMAT_AT);
    }

    static int length(ByteBuffer bytes, int at) {
        return bytes.getInt(at + LENGTH_AT);
    }

    static long sequence(ByteBuffer bytes, int at) {
        return bytes.getLong(at + SEQUENCE_AT);
    }

    static ByteBuffer payload(ByteBuffer bytes, int at) {
        return bytes.slice(at + HEADER_BYTES, length(bytes, at)).order(ByteOrder.LITTLE_ENDIAN);
    }
}
