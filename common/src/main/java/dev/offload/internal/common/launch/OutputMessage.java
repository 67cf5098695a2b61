package dev.offload.internal.common.launch;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * What a host tells its supervisor of the run's output.
 *
 * @param subject a rank's number for this host, or a checkpoint's {@link #hash}
 */
@SuppressWarnings("ArrayRecordComponent") // It is only passed on.
public record OutputMessage(Kind kind, long subject, byte[] bytes) {
    public enum Kind {
        /** A rank wrote these bytes to standard output. */
        OUT,
        /** The same for standard error. */
        ERR,
        /** A rank's task has ended, or the rank is leaving in good order. */
        SETTLE,
        /** A rank is gone. */
        END,
        /** {@code main} is about to take a checkpoint. */
        CHECKPOINT,
        /** {@code main} goes on from a checkpoint, or has found none. */
        RESTORE,
        /** From the supervisor to itself: the host is gone. */
        LAST;

        /** Then the host waits for one byte, which says that all before has been written. */
        public boolean isAnswered() {
            return this == SETTLE || this == CHECKPOINT || this == RESTORE;
        }
    }

    private static final int HEADER_BYTES = 1 + Long.BYTES + Short.BYTES;
    /** A pipe takes PIPE_BUF bytes whole or not at all, so a host that is killed leaves no half of a message. */
    public static final int MOST_BYTES = 4096 - HEADER_BYTES;

    public OutputMessage(Kind kind, long subject) {
        this(kind, subject, new byte[0]);
    }

    public static OutputMessage readFrom(DataInputStream in) throws IOException {
        return new OutputMessage(Kind.values()[in.readByte()], in.readLong(), in.readNBytes(in.readShort()));
    }

    /** Of 64 bits, from two checksums that the processor computes. */
    public static long hash(List<byte[]> chunks) {
        CRC32 low = new CRC32();
        CRC32C high = new CRC32C();
        for (byte[] chunk : chunks) {
            low.update(chunk);
            high.update(chunk);
        }
        return high.getValue() << 32 | low.getValue();
    }

    @SuppressWarnings("EnumOrdinal") // Both ends run the same jar.
    public byte[] toBytes() {
        return ByteBuffer.allocate(HEADER_BYTES + bytes.length)
                .put((byte) kind.ordinal())
                .putLong(subject)
                .putShort((short) bytes.length)
                .put(bytes)
                .array();
    }

    /** For a message about a rank. */
    public void applyTo(SharedLines out, SharedLines err, Object rank) throws IOException {
        // Told apart, because the two streams may be one.
        Object errors = List.of(rank);
        switch (kind) {
            case OUT -> out.writeWhenWhole(rank, bytes, bytes.length);
            case ERR -> err.writeWhenWhole(errors, bytes, bytes.length);
            case SETTLE -> out.settle(rank);
            case END -> {
                out.end(rank);
                err.finish(List.of(errors));
            }
            default -> throw new IllegalArgumentException(kind + " is not about a rank");
        }
    }
}
