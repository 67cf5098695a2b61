package dev.offload.internal.run.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import org.apache.commons.io.file.PathUtils;

/** Gives a file new content, and leaves it otherwise as writing to it would: with its links, its mode and its group. */
public final class FileReplacement {
    /** As in Linux. */
    private static final int MOST_LINKS = 40;

    private FileReplacement() {}

    /** The file that a write to the target reaches, whether or not it exists. Makes the folders that lead to it. */
    public static Path resolve(Path target) throws IOException {
        Path file = target;
        for (int links = 0; Files.isSymbolicLink(file) && !isSpecial(file); links++) {
            if (links == MOST_LINKS) {
                throw new FileSystemException(target.toString(), null, "too many levels of symbolic links");
            }
            file = file.resolveSibling(Files.readSymbolicLink(file));
        }
        Path folder = requireNonNull(file.getParent());
        return (Files.isDirectory(folder) ? folder : Files.createDirectories(folder))
                .toRealPath()
                .resolve(file.getFileName());
    }

    /**
     * A way to the file that leads into the folder, and from there up to the root. Once the folder is gone, every operation
     * on it fails, however long ago its caller last looked.
     *
     * @param file an absolute path
     */
    public static Path through(Path folder, Path file) throws IOException {
        Path real = folder.toRealPath();
        return Path.of(real + "/..".repeat(real.getNameCount()) + file);
    }

    /** Whether it is a device or a pipe, such as {@code /dev/null}. */
    public static boolean isSpecial(Path file) {
        return Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
    }

    /** Takes what {@link #resolve} gave, and uses the source up. It is atomic, except for a file with hard links. */
    public static void replace(Path file, Path source) throws IOException {
        if (isSpecial(file) || (Files.isRegularFile(file) && (int) Files.getAttribute(file, "unix:nlink") > 1)) {
            overwrite(file, source);
            return;
        }
        // The source may be on another file system, so it goes beside the file first.
        Path beside = file.resolveSibling("." + file.getFileName() + ".offload");
        try {
            if (Files.isRegularFile(file)) {
                copyAccess(file, source);
            }
            Files.move(source, beside, StandardCopyOption.REPLACE_EXISTING);
            Disk.sync(beside);
            Files.move(beside, file, StandardCopyOption.ATOMIC_MOVE);
            Disk.sync(requireNonNull(file.getParent()));
        } finally {
            Files.deleteIfExists(beside);
        }
    }

    /** Puts a folder in the place of what is there, which is deleted. In between, for a moment, there is nothing. */
    public static void replaceFolder(Path folder, Path source) throws IOException {
        Path beside = folder.resolveSibling("." + folder.getFileName() + ".offload");
        Path old = folder.resolveSibling("." + folder.getFileName() + ".offload-old");
        deleteAll(beside);
        deleteAll(old);
        try {
            Files.move(source, beside, StandardCopyOption.ATOMIC_MOVE);
        } catch (AtomicMoveNotSupportedException onAnotherFileSystem) {
            // Not left to copyFolder, which would make missing folders on the way.
            Files.createDirectory(beside);
            copyEntries(source, beside);
            Disk.syncAll(beside);
            deleteAll(source);
        }
        if (Files.exists(folder)) {
            copyAccess(folder, beside);
            Files.move(folder, old, StandardCopyOption.ATOMIC_MOVE);
        }
        Files.move(beside, folder, StandardCopyOption.ATOMIC_MOVE);
        Disk.sync(requireNonNull(folder.getParent()));
        deleteAll(old);
    }

    /** Adds to what is there. Links stay links. */
    public static void copyFolder(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        copyEntries(from, to);
    }

    private static void copyEntries(Path from, Path to) throws IOException {
        for (Path entry : Disk.entriesBelow(from)) {
            Path copy = to.resolve(from.relativize(entry));
            if (!Files.isDirectory(entry, NOFOLLOW_LINKS) || !Files.isDirectory(copy)) {
                Files.copy(
                        entry,
                        copy,
                        NOFOLLOW_LINKS,
                        StandardCopyOption.COPY_ATTRIBUTES,
                        StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    private static void deleteAll(Path folder) throws IOException {
        if (Files.exists(folder, NOFOLLOW_LINKS)) {
            PathUtils.delete(folder);
        }
    }

    private static void overwrite(Path file, Path source) throws IOException {
        try (OutputStream out = Files.newOutputStream(file)) {
            Files.copy(source, out);
        }
        if (Files.isRegularFile(file)) {
            Disk.sync(file);
        }
        Files.delete(source);
    }

    private static void copyAccess(Path from, Path to) throws IOException {
        PosixFileAttributes access = Files.readAttributes(from, PosixFileAttributes.class);
        PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        view.setPermissions(access.permissions());
        try {
            view.setGroup(access.group());
        } catch (FileSystemException notAMember) {
            // Only a member can give a file to a group.
        }
    }
}
