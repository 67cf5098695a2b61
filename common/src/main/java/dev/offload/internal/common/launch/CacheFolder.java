package dev.offload.internal.common.launch;

import static java.nio.file.attribute.PosixFilePermission.GROUP_WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import dev.offload.OffloadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** The user's cache. It holds code, so whoever can write to it can act as the user. {@code openmpi/provide} has the same rules. */
public final class CacheFolder {
    private CacheFolder() {}

    public static Path root() {
        Path home = variable("HOME").orElse(Path.of(System.getProperty("user.home")));
        return variable("OFFLOAD_CACHE")
                .orElse(variable("XDG_CACHE_HOME")
                        .orElse(home.resolve(".cache"))
                        .resolve("offload"))
                .toAbsolutePath();
    }

    /** Makes a folder and its missing parents so that only this user can write to them, whatever the umask. */
    public static Path create(Path folder) throws IOException {
        return Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
    }

    /** Throws an {@link OffloadException} if others can write to the entry, or to a folder from the cache down to it. */
    public static void requireSafe(Path cache, Path entry) {
        for (Path path = entry; path != null && path.startsWith(cache); path = path.getParent()) {
            if (othersCanWrite(path)) {
                throw new OffloadException("other users can write to " + path + ", and Offload runs code from that"
                        + " cache. Delete " + cache + ", or set OFFLOAD_CACHE to a folder of your own.");
            }
        }
    }

    /** Root does not count, nor does a group that is named after the owner, which many systems give each user. */
    private static boolean othersCanWrite(Path path) {
        try {
            PosixFileAttributes file = Files.readAttributes(path, PosixFileAttributes.class);
            boolean ownGroup = file.group().getName().equals(file.owner().getName());
            int owner = ownerOf(path);
            return (owner != 0 && owner != ownerOf(Path.of("/proc/self")))
                    || file.permissions().contains(OTHERS_WRITE)
                    || (file.permissions().contains(GROUP_WRITE) && !ownGroup);
        } catch (IOException nothingToLoad) {
            return false;
        }
    }

    private static int ownerOf(Path path) throws IOException {
        return (int) Files.getAttribute(path, "unix:uid");
    }

    private static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(Path::of);
    }
}
