package dev.offload.internal.common.launch;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One runtime's counts, for its launcher to show. They lie in a mapped file of the launch folder, so that setting one is
 * a store to memory, nobody is woken for it, and they are right when the host is killed.
 */
public final class Tally {
    public enum Count {
        /** Calls that have to run. */
        CALLED,
        COMPLETED,
        FAILED,
        /** Cancelled, or with an input that failed. */
        DROPPED,
        /** Calls that the journal answered with a result. */
        ANSWERED,
        /** Calls that the journal answered with a failure. */
        FAILED_BEFORE,
        REPLAYS,
        RETRIES,
        REBUILDS,
        /** Ranks that hold a task now. */
        RUNNING,
        /** Ranks that are ready now. */
        RANKS
    }

    private static final int BYTES = Count.values().length * Long.BYTES;
    private static final VarHandle SLOT = MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

    /** For a host whose launcher shows nothing. */
    public static final Tally NONE = new Tally(null);

    private final @Nullable ByteBuffer slots;

    private Tally(@Nullable ByteBuffer slots) {
        this.slots = slots;
    }

    /** For the launcher: has the next hosts keep tallies, and discards those of earlier ones. */
    public static void ask(LaunchFolder launch) throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(folderIn(launch)))) {
            files.forEach(file -> file.toFile().delete());
        }
    }

    /** For the launcher: the sums over all hosts and runtimes. Empty if none has started. */
    public static Map<Count, Long> sum(LaunchFolder launch) throws IOException {
        Map<Count, Long> sums = new EnumMap<>(Count.class);
        try (Stream<Path> files = Files.list(folderIn(launch))) {
            for (Path file : files.toList()) {
                LongBuffer slots = ByteBuffer.wrap(Arrays.copyOf(Files.readAllBytes(file), BYTES))
                        .order(ByteOrder.nativeOrder())
                        .asLongBuffer();
                for (Count count : Count.values()) {
                    sums.merge(count, slots.get(), Long::sum);
                }
            }
        }
        return sums;
    }

    /** For a host. A run does not fail for want of a tally. */
    public static Tally open(@Nullable LaunchFolder launch, int host, int nthRuntime) {
        if (launch == null || !Files.isDirectory(folderIn(launch))) {
            return NONE;
        }
        Path path = folderIn(launch).resolve(host + "-" + nthRuntime);
        try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "rw")) {
            // Written and not just sized, so that a full disk shows here and not as a fault in the mapping.
            file.write(new byte[BYTES]);
            return new Tally(file.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, BYTES));
        } catch (IOException e) {
            return NONE;
        }
    }

    public boolean isKept() {
        return slots != null;
    }

    /** For a count that one thread owns. */
    public void set(Count count, long value) {
        if (slots != null) {
            SLOT.setOpaque(slots, offsetOf(count), value);
        }
    }

    /** For any thread. */
    public void increment(Count count) {
        if (slots != null) {
            long unused = (long) SLOT.getAndAdd(slots, offsetOf(count), 1L);
        }
    }

    @SuppressWarnings("EnumOrdinal") // The file does not outlive the command.
    private static int offsetOf(Count count) {
        return count.ordinal() * Long.BYTES;
    }

    private static Path folderIn(LaunchFolder launch) {
        return launch.path().resolve("tallies");
    }
}
