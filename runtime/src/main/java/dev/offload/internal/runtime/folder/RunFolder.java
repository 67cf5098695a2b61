package dev.offload.internal.runtime.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A run's folder, held by one host at a time. It touches only the names that it made. */
public final class RunFolder implements AutoCloseable {
    private static final String LOCK = "run.lock";
    private static final String JOURNAL = "journal";
    private static final String LOGS = "logs";
    private static final String CLASS_PATH = "class-path";
    public static final String LIVE_PREFIX = "offload-live-";

    /** Closing any channel to a file drops this process's lock on it, so a second one must not even be opened. */
    private static final Set<Path> HELD_BY_THIS_JVM = ConcurrentHashMap.newKeySet();

    private final Path path;
    private final Path realPath;
    private final RandomAccessFile lock;
    private final Path live;
    private final boolean journalWasDeleted;

    private RunFolder(Path path, Path realPath, RandomAccessFile lock) throws IOException {
        this.path = path;
        this.realPath = realPath;
        this.lock = lock;
        journalWasDeleted = Files.exists(path.resolve(CLASS_PATH)) && !Files.exists(journalOf(path));
        deleteMatching(path, LIVE_PREFIX + "*");
        Disk.createPrivateFolder(journalOf(path));
        Disk.createPrivateFolder(path.resolve(LOGS));
        live = Files.createTempDirectory(realPath, LIVE_PREFIX);
    }

    public static RunFolder open(Path path) throws IOException {
        Path realPath = Files.createDirectories(path).toRealPath();
        claimAsPrivate(path);
        if (!HELD_BY_THIS_JVM.add(realPath)) {
            throw inUse(path);
        }
        RandomAccessFile lock = null;
        try {
            lock = new RandomAccessFile(path.resolve(LOCK).toFile(), "rw");
            if (lock.getChannel().tryLock() == null) {
                throw inUse(path);
            }
            return new RunFolder(path, realPath, lock);
        } catch (IOException | RuntimeException e) {
            org.apache.commons.io.IOUtils.closeQuietly(lock);
            HELD_BY_THIS_JVM.remove(realPath);
            throw e;
        }
    }

    public static Path journalOf(Path runFolder) {
        return runFolder.resolve(JOURNAL);
    }

    public Path path() {
        return path;
    }

    /** The store cannot tell that from a new run. */
    public boolean journalWasDeleted() {
        return journalWasDeleted;
    }

    public Path logs() {
        return path.resolve(LOGS);
    }

    /** A folder for this host and its ranks, which goes when it does. */
    public Path live() {
        return live;
    }

    /** The journal has this too. It is kept twice, so that damage to one cannot hide a changed program. */
    public Optional<String> classPathDigest() throws IOException {
        Path file = path.resolve(CLASS_PATH);
        return Files.exists(file) ? Optional.of(new String(Files.readAllBytes(file), UTF_8).strip()) : Optional.empty();
    }

    public void setClassPathDigest(String digest) throws IOException {
        Path next = Files.writeString(live.resolve(CLASS_PATH), digest + "\n");
        Files.move(next, path.resolve(CLASS_PATH), StandardCopyOption.ATOMIC_MOVE);
    }

    public void discardRun() throws IOException {
        // Moved first, so that a host that is killed here leaves no half of a journal.
        FileUtils.deleteDirectory(
                Files.move(journalOf(path), live.resolve(JOURNAL)).toFile());
        Disk.createPrivateFolder(journalOf(path));
        Files.deleteIfExists(path.resolve(CLASS_PATH));
        deleteMatching(logs(), "rank-*.log");
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(live.toFile());
        org.apache.commons.io.IOUtils.closeQuietly(lock);
        HELD_BY_THIS_JVM.remove(realPath);
    }

    /** Whoever can write a journal can run code as this user. */
    private static void claimAsPrivate(Path path) throws IOException {
        Object owner = Files.getAttribute(path, "unix:uid");
        if (!owner.equals((int) new com.sun.security.auth.module.UnixSystem().getUid())) {
            throw unfit(path, "it belongs to another user");
        }
        if (FileUtils.isEmptyDirectory(path.toFile())) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
        }
        Set<PosixFilePermission> permissions = Files.getPosixFilePermissions(path);
        if (permissions.contains(PosixFilePermission.GROUP_WRITE)
                || permissions.contains(PosixFilePermission.OTHERS_WRITE)) {
            throw unfit(path, "other users can write to it");
        }
        if (Files.exists(journalOf(path))
                && Stream.of(LOCK, CLASS_PATH).map(path::resolve).noneMatch(Files::exists)) {
            throw unfit(path, "it has a '" + JOURNAL + "' that is not Offload's");
        }
    }

    private static void deleteMatching(Path folder, String glob) throws IOException {
        try (var entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(entry -> FileUtils.deleteQuietly(entry.toFile()));
        }
    }

    private static OffloadException unfit(Path path, String reason) {
        return new OffloadException(path + " cannot be a run's folder: " + reason + ". Name a new folder with --dir.");
    }

    private static OffloadException inUse(Path path) {
        return new OffloadException(
                "another host is running in " + path + ". Wait for it to end, or use another --dir.");
    }
}
