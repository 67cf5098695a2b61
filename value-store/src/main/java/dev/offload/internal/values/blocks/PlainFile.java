package dev.offload.internal.values.blocks;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** A file that an interrupt does not close, as it would a {@link FileChannel} under all its other users. */
public final class PlainFile implements BlockFile {
    private static final FileAttribute<?> PRIVATE =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    private final AsynchronousFileChannel channel;

    private PlainFile(Path path, Set<OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        channel = AsynchronousFileChannel.open(path, options, new CallerRuns(), attributes);
    }

    public static PlainFile open(Path path, OpenOption... options) throws IOException {
        return new PlainFile(path, Set.of(options));
    }

    /** A new one, for this user alone. */
    public static PlainFile create(Path path) throws IOException {
        Set<OpenOption> options =
                Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE);
        return path.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new PlainFile(path, options, PRIVATE)
                : new PlainFile(path, options);
    }

    @Override
    public void read(ByteBuffer into, long position) throws IOException {
        for (long at = position; into.hasRemaining(); ) {
            int count = resultOf(channel.read(into, at));
            if (count < 0) {
                throw new EOFException("the file is cut short");
            }
            at += count;
        }
    }

    @Override
    public void write(ByteBuffer from, long position) throws IOException {
        for (long at = position; from.hasRemaining(); ) {
            at += resultOf(channel.write(from, at));
        }
    }

    @Override
    public void truncate(long size) throws IOException {
        channel.truncate(size);
    }

    public long size() throws IOException {
        return channel.size();
    }

    public void force() throws IOException {
        channel.force(true);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    /** For one that was only read. */
    public void closeQuietly() {
        try {
            close();
        } catch (IOException nothingToLose) {
            // What was read has been checked.
        }
    }

    /** The JDK's subclasses have only a path for a message. */
    public static String reasonOf(IOException failure) {
        return failure.getClass() == IOException.class ? String.valueOf(failure.getMessage()) : failure.toString();
    }

    private static int resultOf(Future<Integer> done) throws IOException {
        try {
            return done.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
        } catch (InterruptedException e) {
            throw new AssertionError("a finished call does not wait", e);
        }
    }

    private static final class CallerRuns extends AbstractExecutorService {
        @Override
        public void execute(Runnable call) {
            call.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
