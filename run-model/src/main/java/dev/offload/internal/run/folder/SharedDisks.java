package dev.offload.internal.run.folder;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.TemporaryFolders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells file systems that several nodes share, on which mapped files are not safe, from a node's own. */
public final class SharedDisks {
    /** By their names in /proc/mounts. Most mounts of FUSE are remote, and autofs stands for what it has mounted. */
    private static final Pattern SHARED_TYPES = Pattern.compile(
            "nfs.*|lustre|gpfs|beegfs|ceph|cifs|smb.*|panfs|pvfs2|wekafs|glusterfs|dvs|afs|9p|virtiofs|gfs2|ocfs2"
                    + "|autofs|fuse|fuse\\.(?!fuse-overlayfs).*");

    private SharedDisks() {}

    /** Where the live journal of a run in this folder is to be kept, if not in the folder itself. */
    public static Optional<Path> localDiskFor(Path folder, String fileSystem) {
        if (fileSystem.equals("auto") ? !isShared(folder) : fileSystem.equals("local")) {
            return Optional.empty();
        }
        return Optional.of(Stream.concat(TemporaryFolders.candidates().stream(), Stream.of(Path.of("/dev/shm")))
                .filter(temporary -> Files.isWritable(temporary) && !isShared(temporary))
                .findFirst()
                .orElseThrow(() -> new OffloadException(folder + " is on a shared file system, so its journal needs a"
                        + " local disk too. Name a folder on one in TMPDIR.")));
    }

    static boolean isSharedType(String type) {
        return SHARED_TYPES.matcher(type).matches();
    }

    private static boolean isShared(Path path) {
        try {
            return isSharedType(Files.getFileStore(path).type());
        } catch (IOException notAmongTheMounts) {
            // As in a chroot.
            return false;
        }
    }
}
