package dev.offload.internal.run.folder;

import dev.offload.OffloadException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Keeps other hosts out of a folder, until it is closed or its process dies. The lock on the file's first byte does
 * that. The holder also locks one of the next bytes as a sign, so that onlookers need never touch the first.
 */
final class FolderLock implements AutoCloseable {
    static final String NAME = "run.lock";

    /** An onlooker holds one sign at a time, for an instant, so a host finds another free without waiting. */
    private static final int SIGNS = 8;

    /** Closing any channel to a file drops this process's lock on it, so a second one must not even be opened. */
    private static final Set<Path> HELD_BY_THIS_JVM = new HashSet<>();

    final Path folder;
    /** Why other processes are not kept out after all. */
    @Nullable
    String failure;

    private @Nullable RandomAccessFile file;

    private FolderLock(Path folder) {
        this.folder = folder;
    }

    /** Makes the folder if need be. */
    static FolderLock on(Path path) throws IOException {
        Files.createDirectories(path);
        RunFolder.claimAsPrivate(path);
        return onExisting(path);
    }

    static FolderLock onExisting(Path path) throws IOException {
        Path realPath = path.toRealPath();
        synchronized (HELD_BY_THIS_JVM) {
            if (!HELD_BY_THIS_JVM.add(realPath)) {
                throw inUse(path);
            }
        }
        FolderLock lock = new FolderLock(realPath);
        try {
            lock.take(path);
            return lock;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /**
     * Looks without getting in the way of a host that is starting.
     *
     * @return empty on a file system that has no locks
     */
    static Optional<Boolean> isHeld(Path path) throws IOException {
        synchronized (HELD_BY_THIS_JVM) {
            if (HELD_BY_THIS_JVM.contains(path.toRealPath())) {
                return Optional.of(true);
            }
            try (FileChannel channel = FileChannel.open(path.resolve(NAME))) {
                return showsSign(channel);
            } catch (NoSuchFileException neverLocked) {
                return Optional.of(false);
            }
        }
    }

    Path file() {
        return folder.resolve(NAME);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
        synchronized (HELD_BY_THIS_JVM) {
            HELD_BY_THIS_JVM.remove(folder);
        }
    }

    private void take(Path path) throws IOException {
        file = new RandomAccessFile(file().toFile(), "rw");
        try {
            if (file.getChannel().tryLock(0, 1, false) == null) {
                throw inUse(path);
            }
            int sign = 1;
            while (sign <= SIGNS && file.getChannel().tryLock(sign, 1, false) == null) {
                sign++;
            }
        } catch (IOException noLocksHere) {
            failure = String.valueOf(noLocksHere.getMessage());
        }
    }

    private static Optional<Boolean> showsSign(FileChannel channel) {
        for (int sign = 1; sign <= SIGNS; sign++) {
            try (FileLock free = channel.tryLock(sign, 1, true)) {
                if (free == null) {
                    return Optional.of(true);
                }
            } catch (IOException noLocksHere) {
                return Optional.empty();
            }
        }
        return Optional.of(false);
    }

    private static OffloadException inUse(Path path) {
        return new OffloadException(
                "another host is running in " + path + ". Wait for it to end, or use another --dir.");
    }
}
