package dev.offload.internal.runtime.protocol;

import java.nio.ByteBuffer;
import java.util.List;

/**
 * What begins each of the {@link MessagesToRank}: its kind, how many parts follow, and the fields of that kind. Each
 * part comes after its length as a long.
 */
@SuppressWarnings("EnumOrdinal") // Never stored: both ends are of one build.
public final class MessageHeader {
    private static final int PARTS_OFFSET = 1;
    private static final int FIELDS_OFFSET = PARTS_OFFSET + Integer.BYTES;
    public static final int BYTES = FIELDS_OFFSET + 3 * Long.BYTES + 4 * Integer.BYTES;

    enum Kind {
        TASK,
        DROP_VERSION,
        INSTALL_VERSION,
        OPEN_STORE,
        CHILD_ENDED,
        ROOM
    }

    private static final List<Kind> KINDS = List.of(Kind.values());

    private MessageHeader() {}

    /** Fills the start of the buffer, and leaves its position after the header. */
    public static void write(TaskHeader task, int parts, ByteBuffer out) {
        begin(Kind.TASK, parts, out)
                .putLong(task.attempt())
                .putLong(task.task())
                .putLong(task.seed())
                .putInt(task.number())
                .putInt(task.method())
                .putInt(task.flags())
                .putInt(task.traps());
    }

    /** The same for a request. */
    public static void write(RankRequest request, ByteBuffer out) {
        request.writeHeader(out);
        out.position(BYTES);
    }

    public static int parts(ByteBuffer header) {
        return header.getInt(PARTS_OFFSET);
    }

    /** The receiver may use the buffer again. */
    public static void decode(ByteBuffer header, MessagesToRank to) {
        ByteBuffer in = header.position(FIELDS_OFFSET);
        switch (KINDS.get(header.get(0))) {
            case TASK ->
                to.onTask(new TaskHeader(
                        in.getLong(), in.getLong(), in.getLong(), in.getInt(), in.getInt(), in.getInt(), in.getInt()));
            case DROP_VERSION -> to.onDropVersion(in.getLong());
            case INSTALL_VERSION -> to.onInstallVersion();
            case OPEN_STORE -> to.onOpenStore();
            case CHILD_ENDED -> to.onChildEnded(in.getLong());
            case ROOM -> to.onRoom(in.getLong(), in.get() != 0);
        }
    }

    static ByteBuffer begin(Kind kind, int parts, ByteBuffer out) {
        return out.clear().put((byte) kind.ordinal()).putInt(parts);
    }
}
