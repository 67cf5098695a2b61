package dev.offload.internal.values.setup;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.PlainFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;

/**
 * A file without a name, which the kernel frees however its users end.
 *
 * @param path through which this user's other processes can open it; empty if that was not asked for
 */
public record UnlinkedFile(PlainFile file, Optional<Path> path) {
    public static UnlinkedFile create(Path name, boolean shared) throws IOException {
        PlainFile file = PlainFile.create(name);
        try {
            return new UnlinkedFile(file, shared ? Optional.of(descriptorOf(name)) : Optional.empty());
        } finally {
            Files.delete(name);
        }
    }

    /** In the first of the folders that this node has. */
    public static Path spillFolderOf(List<Path> folders) {
        for (Path folder : folders) {
            if (Files.isDirectory(folder) && Files.isWritable(folder)) {
                return folder;
            }
        }
        return folders.get(folders.size() - 1);
    }

    /** Makes the folder if it is missing. {@code place} names it in a failure. */
    public static UnlinkedFile forSpill(Path folder, String place, boolean shared) {
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            return create(folder.resolve(randomName()), shared);
        } catch (IOException e) {
            throw BlockFiles.spillFailure(place, e);
        }
    }

    public static String randomName() {
        return "offload-values-" + Long.toHexString(randomNumber());
    }

    /** A {@link SecureRandom} would take a fifth of a store's start. */
    public static long randomNumber() {
        try (InputStream in = new FileInputStream("/dev/urandom")) {
            return ByteBuffer.wrap(in.readNBytes(Long.BYTES)).getLong();
        } catch (IOException notUnix) {
            return new SecureRandom().nextLong();
        }
    }

    private static Path descriptorOf(Path name) throws IOException {
        Path process = Path.of("/proc/self").toRealPath();
        Path real = name.toRealPath();
        for (String number : requireNonNull(process.resolve("fd").toFile().list())) {
            Path descriptor = process.resolve("fd").resolve(number);
            if (Files.isSymbolicLink(descriptor)
                    && Files.readSymbolicLink(descriptor).equals(real)) {
                return descriptor;
            }
        }
        throw new IOException(name + " is not among the files in " + process);
    }
}
