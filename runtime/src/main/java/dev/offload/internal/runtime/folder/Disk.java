package dev.offload.internal.runtime.folder;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** File operations that the JDK leaves one step short. */
public final class Disk {
    private Disk() {}

    /** Creates the folder and its missing parents, for this user alone. */
    public static Path createPrivateFolder(Path folder) throws IOException {
        return Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    public static boolean belongsToThisUser(Path path) throws IOException {
        return Files.getAttribute(path, "unix:uid").equals((int) new UnixSystem().getUid());
    }

    /** Forces a file, or a folder's entries, to disk. */
    public static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
