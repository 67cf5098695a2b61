package dev.offload.internal.devices;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A folder of the user's cache, which ranks on any number of nodes may read and write at once. */
public record UserCache(Path folder) {
    /** Next to the build of Open MPI, and moved by the same variables. */
    public static UserCache named(String name) {
        String home = variable("HOME", System.getProperty("user.home"));
        String root = variable("OFFLOAD_CACHE", variable("XDG_CACHE_HOME", home + "/.cache") + "/offload");
        return new UserCache(Path.of(root, name).toAbsolutePath());
    }

    private static String variable(String name, String otherwise) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? otherwise : value;
    }

    public byte @Nullable [] read(String name) {
        try {
            return Files.readAllBytes(folder.resolve(name));
        } catch (IOException e) {
            return null;
        }
    }

    /** Replaces a file in one step. Returns false if it cannot, as where a node's home folder is read-only. */
    public boolean write(String name, byte[] content) {
        try {
            Path part = Files.createTempFile(Files.createDirectories(folder), name, ".part");
            try {
                Files.write(part, content);
                Files.move(part, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
                return true;
            } finally {
                Files.deleteIfExists(part);
            }
        } catch (IOException e) {
            return false;
        }
    }

    /** Makes a private folder, in the cache if possible, so that a killed rank leaves no temporary file. */
    public Path newScratchFolder() throws IOException {
        try {
            return Files.createTempDirectory(Files.createDirectories(folder), "scratch");
        } catch (IOException e) {
            return Files.createTempDirectory("offload-device");
        }
    }

    /** Deletes a scratch folder and the files in it, as far as it can. */
    public static void deleteScratchFolder(Path scratch) {
        try (Stream<Path> paths = Files.walk(scratch)) {
            for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(path);
            }
        } catch (IOException | UncheckedIOException e) {
            // What stays is small, and no reason to fail a task.
        }
    }
}
