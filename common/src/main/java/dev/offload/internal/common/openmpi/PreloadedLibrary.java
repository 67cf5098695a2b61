package dev.offload.internal.common.openmpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.CacheFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;

/** Provides the library that {@code loopback.c} or {@code children.c} describes. It is compiled at its first use, in a fraction of a second. */
final class PreloadedLibrary {
    private PreloadedLibrary() {}

    static Path provide(String stem, Path cache) {
        try (InputStream resource = requireNonNull(PreloadedLibrary.class.getResourceAsStream(stem + ".c"))) {
            byte[] source = resource.readAllBytes();
            String recipe = new String(source, UTF_8) + System.getProperty("os.arch");
            String name = "natives/" + stem + "-" + UUID.nameUUIDFromBytes(recipe.getBytes(UTF_8)) + ".so";
            Path root = canServe(cache, cache.resolve(name)) ? cache : spareCache();
            Path library = root.resolve(name);
            CacheFolder.create(requireNonNull(library.getParent()));
            CacheFolder.requireSafe(root, library);
            if (library.toFile().length() == 0) {
                compile(source, library);
            }
            return library;
        } catch (IOException e) {
            throw new OffloadException(
                    "Offload's library " + stem + ".so cannot be built: " + e.getMessage()
                            + ". Run `offload openmpi` once on a node that has gcc and sees your cache.",
                    e);
        }
    }

    /** LD_PRELOAD is split at spaces and colons. */
    private static boolean canServe(Path cache, Path library) {
        try {
            return !cache.toString().matches("(?s).*[\\s:].*")
                    && (Files.exists(library)
                            || Files.isWritable(CacheFolder.create(requireNonNull(library.getParent()))));
        } catch (IOException readOnly) {
            return false;
        }
    }

    private static Path spareCache() {
        return Path.of(
                "/tmp", "offload.cache." + System.getProperty("user.name").replaceAll("[^\\w.-]", "_"));
    }

    /** Runs that start together each compile it, and put the same file in place in one step. */
    private static void compile(byte[] source, Path library) throws IOException {
        Path work = Files.createTempDirectory(requireNonNull(library.getParent()), "scratch");
        try {
            Path made = work.resolve("made.so");
            Process gcc = new ProcessBuilder(
                            "gcc", "-shared", "-fPIC", "-O2", "-pthread", "-o", made.toString(), "-xc", "-", "-ldl")
                    .redirectErrorStream(true)
                    .start();
            try (OutputStream input = gcc.getOutputStream()) {
                input.write(source);
            }
            String said = new String(gcc.getInputStream().readAllBytes(), UTF_8);
            if (gcc.onExit().join().exitValue() != 0) {
                throw new IOException(said.strip());
            }
            Files.setPosixFilePermissions(made, PosixFilePermissions.fromString("rwxr-xr-x"));
            Files.move(made, library, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(work.resolve("made.so"));
            Files.delete(work);
        }
    }
}
