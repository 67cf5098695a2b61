package dev.offload.internal.runtime.client;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Waits;
import dev.offload.internal.common.launch.TemporaryFolders;
import dev.offload.internal.recovery.DataEvent.Purpose;
import dev.offload.internal.runtime.codec.bytes.RangeStream;
import dev.offload.internal.runtime.data.GarbageCollector;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.StoreCodec;
import dev.offload.internal.runtime.stored.StoreFailure;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.CommandQueue;
import dev.offload.internal.runtime.submission.LargeResult;
import dev.offload.internal.runtime.submission.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a program join its tasks after the runtime has closed, and the stores have gone. A large result that it still
 * holds is written to the run's folder. One that may not be is copied to a file without a name, which goes with its handles.
 */
final class HeldResults {
    private static final int PIECE_BYTES = 256 * 1024;

    private final ValueReads reads;
    private final Supplier<StoreCodec> codecs;
    private final CommandQueue loop;
    private final boolean folderLasts;
    private @Nullable RandomAccessFile copies;

    HeldResults(ValueReads reads, Supplier<StoreCodec> codecs, CommandQueue loop, boolean folderLasts) {
        this.reads = reads;
        this.codecs = codecs;
        this.loop = loop;
        this.folderLasts = folderLasts;
    }

    /** For a program that has finished. */
    void keepAll(GarbageCollector collector) throws InterruptedException {
        if (loop.<Boolean>await("the results", Command.HasUnsavedResults::new)) {
            collector.collect();
            List<Call> held = loop.await("the results", Command.HoldResults::new);
            held.stream()
                    .filter(this::goesToFolder)
                    .forEach(call -> partsOf(call).forEach(part -> {
                        // Only so that all are written side by side.
                        var unused = reads.want(part.value, Purpose.HAND_OVER, ValueReads.nameOf(call));
                    }));
            keep(held, CommandQueue.NO_LIMIT);
        }
    }

    /** For one that has thrown. What a resumed run could use is written too, and nothing is made again. */
    void keepWithin(Duration grace) throws InterruptedException {
        long startNanos = Waits.nanoTime();
        try {
            awaitWrites(grace);
            List<Call> held = loop.await("the results", Command.HoldResults::new);
            keep(
                    held.stream().filter(call -> !goesToFolder(call)).toList(),
                    grace.toNanos() - (Waits.nanoTime() - startNanos));
        } catch (TimeoutException | OffloadException e) {
            // The program's own exception says more.
        }
    }

    /** For one that a signal ends. */
    void writeWithin(Duration limit) {
        try {
            awaitWrites(limit);
        } catch (InterruptedException | TimeoutException | OffloadException e) {
            // A resumed run makes the rest again.
        }
    }

    private void awaitWrites(Duration limit) throws InterruptedException, TimeoutException {
        CompletableFuture<Boolean> written = new CompletableFuture<>();
        loop.post(new Command.SaveResults(written));
        loop.await(written, limit.toNanos());
    }

    private void keep(List<Call> held, long timeoutNanos) throws InterruptedException {
        for (Call call : held) {
            for (LargeResult.Part part : partsOf(call)) {
                try {
                    boolean written = goesToFolder(call);
                    reads.read(part.value, ValueReads.purposeOf(call), ValueReads.nameOf(call), timeoutNanos, value -> {
                        if (!written) {
                            part.copy = copy(value);
                        }
                        return true;
                    });
                } catch (TimeoutException e) {
                    return;
                } catch (OffloadException cannotBeRemade) {
                    // A join will say that the runtime is closed.
                    loop.requireRunning();
                }
            }
        }
    }

    private boolean goesToFolder(Call call) {
        return folderLasts && call.options.keepResult();
    }

    private static List<LargeResult.Part> partsOf(Call call) {
        return call.completion.outcome() instanceof Outcome.Value value && value.large() != null
                ? value.large().parts().stream()
                        .filter(part -> part.saved == null)
                        .toList()
                : List.of();
    }

    private Supplier<InputStream> copy(LocatedValue value) {
        return codecs.get().read(value, source -> {
            try (RangeStream in = new RangeStream(source, 0, source.length())) {
                RandomAccessFile file = file();
                long start = file.length();
                file.seek(start);
                byte[] piece = new byte[PIECE_BYTES];
                for (int count = in.read(piece); count > 0; count = in.read(piece)) {
                    file.write(piece, 0, count);
                }
                return () -> new Slice(file, start, start + value.bytes().length());
            } catch (IOException e) {
                throw loop.stopFor(StoreFailure.stop("a result that the program holds cannot be copied to "
                        + TemporaryFolders.best() + ": " + e.getMessage()));
            }
        });
    }

    private RandomAccessFile file() throws IOException {
        if (copies == null) {
            Path name = Files.createTempFile(TemporaryFolders.best(), "offload-results-", null);
            try {
                copies = new RandomAccessFile(name.toFile(), "rw");
            } finally {
                Files.delete(name);
            }
        }
        return copies;
    }

    private static final class Slice extends InputStream {
        private final RandomAccessFile file;
        private final long end;
        private long position;

        Slice(RandomAccessFile file, long start, long end) {
            this.file = file;
            this.end = end;
            position = start;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
        }

        @Override
        public int read(byte[] into, int offset, int most) throws IOException {
            int count = (int) Math.min(most, end - position);
            synchronized (file) {
                file.seek(position);
                file.readFully(into, offset, count);
            }
            position += count;
            return count == 0 && most > 0 ? -1 : count;
        }
    }
}
