package dev.offload.internal.runtime.folder;

import dev.offload.OffloadException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Keeps other hosts out of a folder, until it is closed or its process dies. */
final class FolderLock implements AutoCloseable {
    static final String NAME = "run.lock";

    /** Closing any channel to a file drops this process's lock on it, so a second one must not even be opened. */
    private static final Set<Path> HELD_BY_THIS_JVM = ConcurrentHashMap.newKeySet();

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
        Path realPath = Files.createDirectories(path).toRealPath();
        RunFolder.claimAsPrivate(path);
        if (!HELD_BY_THIS_JVM.add(realPath)) {
            throw inUse(path);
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

    Path file() {
        return folder.resolve(NAME);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
        HELD_BY_THIS_JVM.remove(folder);
    }

    private void take(Path path) throws IOException {
        file = new RandomAccessFile(file().toFile(), "rw");
        try {
            if (file.getChannel().tryLock() == null) {
                throw inUse(path);
            }
        } catch (IOException noLocksHere) {
            failure = String.valueOf(noLocksHere.getMessage());
        }
    }

    private static OffloadException inUse(Path path) {
        return new OffloadException(
                "another host is running in " + path + ". Wait for it to end, or use another --dir.");
    }
}
