package dev.offload.internal.run.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** File operations that the JDK leaves one step short. */
public final class Disk {
    /** That of Linux. A file system that counts whole seconds is not waited for. */
    private static final int LONGEST_TICK_MILLIS = 10;

    private Disk() {}

    /** Creates the folder and its missing parents, for this user alone. */
    public static Path createPrivateFolder(Path folder) throws IOException {
        return Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    public static boolean belongsToThisUser(Path path) throws IOException {
        return Files.getAttribute(path, "unix:uid").equals((int) new UnixSystem().getUid());
    }

    /**
     * Returns a time that is no earlier than that of any file written so far, and earlier than that of any written from now on.
     * It asks the folder's file system, whose clock ticks coarsely and may be a server's.
     */
    public static Instant timeAtTick(Path folder) throws IOException {
        Path probe = Files.createTempFile(folder, "clock", null);
        try {
            FileTime first = Files.getLastModifiedTime(probe);
            for (int millis = 0;
                    millis < LONGEST_TICK_MILLIS
                            && Files.getLastModifiedTime(Files.write(probe, new byte[1]))
                                    .equals(first);
                    millis++) {
                LockSupport.parkNanos(1_000_000);
            }
            return first.toInstant();
        } finally {
            Files.delete(probe);
        }
    }

    /** Forces a file, or a folder's entries, to disk. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    /** All that lies below a folder, in order, with a folder before its contents. It follows no link. */
    public static List<Path> entriesBelow(Path folder) throws IOException {
        try (Stream<Path> entries = Files.walk(folder)) {
            return entries.skip(1).sorted().toList();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Forces a folder to disk, with all that it holds. */
    public static void syncAll(Path folder) throws IOException {
        for (Path entry : entriesBelow(folder)) {
            if (Files.isRegularFile(entry, NOFOLLOW_LINKS) || Files.isDirectory(entry, NOFOLLOW_LINKS)) {
                sync(entry);
            }
        }
        sync(folder);
    }
}
