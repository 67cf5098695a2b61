package dev.offload.internal.store.disk;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.regex.Pattern;

/** Space on the disk, durability, and the words for when either fails. */
public final class Disk {
    /** Left free for the small files of a run, and for those that Chronicle maps as it opens a queue. */
    private static final long RESERVE_BYTES = 4 << 20;

    private static final Pattern NO_ROOM = Pattern.compile("No space left|quota exceeded");
    private static final byte[] ZEROS = new byte[64 << 10];

    private Disk() {}

    public static void requireRoom(Path folder, long bytes) {
        if (!hasRoom(folder, bytes)) {
            throw new JournalException(fullMessage(folder));
        }
    }

    /**
     * Gives a range of a mapped file real blocks by zeroing it. A store into a hole on a full disk would be an
     * InternalError that the JVM throws some time later, whereas this fails at once.
     */
    public static void allocate(Path folder, RandomAccessFile file, long offset, int bytes) throws IOException {
        requireRoom(folder, bytes);
        file.seek(offset);
        for (int left = bytes; left > 0; left -= ZEROS.length) {
            file.write(ZEROS, 0, Math.min(left, ZEROS.length));
        }
    }

    /** Forces a file or a folder, through the kind of channel that an interrupt does not close. */
    public static void force(Path path) throws IOException {
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    public static JournalException writeFailure(Path folder, Throwable cause) {
        if (cause instanceof JournalException explained) {
            return explained;
        }
        if (cause instanceof InternalError || NO_ROOM.matcher(cause.toString()).find() || !hasRoom(folder, 0)) {
            return new JournalException(fullMessage(folder), cause);
        }
        return new JournalException(
                "Cannot write to " + folder + " (" + cause
                        + "). Check that it is a writable folder, then resume the run.",
                cause);
    }

    private static boolean hasRoom(Path folder, long bytes) {
        File file = folder.toFile();
        // A total of 0 means that the file system does not tell.
        return file.getUsableSpace() >= bytes + RESERVE_BYTES || file.getTotalSpace() == 0;
    }

    private static String fullMessage(Path folder) {
        return "Cannot write to " + folder + ": the disk is full. The run can be resumed once there is room.";
    }
}
