package dev.offload.internal.runtime.wire;

import java.nio.ByteBuffer;
import java.util.List;

/** A message in the ring from a rank: its kind, attempt, elapsed nanoseconds and length, then that many bytes. */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
public enum Report {
    TAKEN,
    RUNNING,
    SAVED,
    /** One file that belongs to the result that follows. */
    OUTPUT,
    RETURNED,
    THREW;

    public static final int HEADER_BYTES = 1 + 3 * Long.BYTES;
    private static final List<Report> ALL = List.of(values());

    public void writeHeader(ByteBuffer out, long attempt, long elapsedNanos, long length) {
        out.put((byte) ordinal()).putLong(attempt).putLong(elapsedNanos).putLong(length);
    }

    public static Report readKind(ByteBuffer in) {
        return ALL.get(in.get());
    }
}
