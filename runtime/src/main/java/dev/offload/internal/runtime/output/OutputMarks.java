package dev.offload.internal.runtime.output;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.run.logs.LogOwner;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The marks that a rank puts between the bytes of its own streams, where they keep their order with what its children write.
 * Each begins with bytes that are drawn anew for each host, so that no output looks like one.
 */
public final class OutputMarks {
    enum Kind {
        /** What follows is the owner's. */
        BEGIN,
        /** So is what came before as nobody's. */
        CLAIM,
        /** It only counts. */
        SYNC
    }

    interface Receiver {
        void onBytes(byte[] bytes, int from, int length);

        void onMark(Kind kind, LogOwner owner);
    }

    private static final int BYTES = Long.BYTES + 1 + Long.BYTES + Integer.BYTES;

    private final byte[] start;

    /** The first byte is one that UTF-8 never has, so that text is never held back. */
    public OutputMarks(byte[] token) {
        start = ByteBuffer.allocate(Long.BYTES)
                .putLong(Hashing.xxh3_64().hashBytesToLong(token))
                .put(0, (byte) 0xF8)
                .array();
    }

    @SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
    byte[] encode(Kind kind, LogOwner owner) {
        return ByteBuffer.allocate(BYTES)
                .put(start)
                .put((byte) kind.ordinal())
                .putLong(owner.task())
                .putInt(owner.number())
                .array();
    }

    /** Hands on the first {@code length} bytes, but for those at the end that may begin a mark. Returns how many it took. */
    @SuppressWarnings("EnumOrdinal")
    int scan(byte[] bytes, int length, Receiver to) {
        int passed = 0;
        int at = 0;
        while (at < length) {
            int compared = Math.min(start.length, length - at);
            if (bytes[at] != start[0] || !Arrays.equals(bytes, at, at + compared, start, 0, compared)) {
                at++;
                continue;
            }
            if (length - at < BYTES) {
                break;
            }
            if (at > passed) {
                to.onBytes(bytes, passed, at - passed);
            }
            ByteBuffer mark = ByteBuffer.wrap(bytes, at + start.length, BYTES - start.length);
            to.onMark(Kind.values()[mark.get()], new LogOwner(mark.getLong(), mark.getInt()));
            at += BYTES;
            passed = at;
        }
        if (at > passed) {
            to.onBytes(bytes, passed, at - passed);
        }
        return at;
    }
}
