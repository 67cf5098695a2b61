package dev.offload.internal.run.files;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** A regular file's size and time, and what tells its content from another. The texts are a stored format. */
public record FileState(long size, Instant modified) {
    /** Also stands for a folder or a device. */
    public static final FileState ABSENT = new FileState(-1, Instant.EPOCH);

    /** Each rank that is given a file's name reads it once, which must not cost more than a moment. */
    private static final long MOST_HASHED_BYTES = 256 << 20;

    public static FileState of(Path file) {
        try {
            // The first question throws no exception for a missing file, which is the usual case.
            if (!file.toFile().isFile()) {
                return ABSENT;
            }
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return new FileState(
                    attributes.size(), attributes.lastModifiedTime().toInstant());
        } catch (IOException justDeleted) {
            return ABSENT;
        }
    }

    /** For a folder, the size of all its files and the time of its latest change. */
    public static FileState ofFileOrFolder(Path path) {
        if (!Files.isDirectory(path)) {
            return of(path);
        }
        try {
            long size = 0;
            Instant latest = Files.getLastModifiedTime(path).toInstant();
            for (Path entry : Disk.entriesBelow(path.toRealPath())) {
                BasicFileAttributes attributes = Files.readAttributes(entry, BasicFileAttributes.class, NOFOLLOW_LINKS);
                size += attributes.isRegularFile() ? attributes.size() : 0;
                latest = Collections.max(
                        List.of(latest, attributes.lastModifiedTime().toInstant()));
            }
            return new FileState(size, latest);
        } catch (IOException changing) {
            return ABSENT;
        }
    }

    /** As a folder if that is what the digest was taken of, and else as a file. */
    public static FileState ofKind(Path path, String digest) {
        return FolderDigest.isOfFolder(digest) ? ofFileOrFolder(path) : of(path);
    }

    /** Whether the file is as it was when {@link #digestOf} or {@link #hashOf} gave this. */
    public static boolean matches(Path file, String digest) {
        FileState now = ofKind(file, digest);
        return digest.equals(now.stamp()) || (!isStamp(digest) && digest.equals(now.hashOf(file)));
    }

    public boolean exists() {
        return size >= 0;
    }

    public String stamp() {
        return size + "@" + modified;
    }

    /** The hash of its content; or its stamp, if it is large, absent or unreadable. */
    public String digestOf(Path file) {
        return size > MOST_HASHED_BYTES ? stamp() : hashOf(file);
    }

    /** The same, however large it is. */
    public String hashOf(Path file) {
        try {
            return exists() ? FolderDigest.ofFileOrFolder(file) : stamp();
        } catch (IOException unreadable) {
            return stamp();
        }
    }

    private static boolean isStamp(String digest) {
        return digest.indexOf('@') >= 0;
    }
}
