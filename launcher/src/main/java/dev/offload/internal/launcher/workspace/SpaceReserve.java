package dev.offload.internal.launcher.workspace;

import dev.offload.internal.common.launch.Room;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * Watches the room in a command's temporary folder. It holds some back, and gives that up when the folder fills, so that
 * the launcher's and Open MPI's own small files can still be written.
 */
final class SpaceReserve implements AutoCloseable {
    private static final int RESERVE_BYTES = 1 << 20;
    private static final long FULL_BYTES = 256 << 10;
    private static final long POLL_MILLIS = 250;
    /** A launch that ends takes its ranks' scratch files with it, and with them the evidence. */
    private static final long RECENT_POLLS = 40;

    private final Path folder;
    private final Path reserve;
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "offload-temporary-room");
        thread.setDaemon(true);
        return thread;
    });
    private long pollsSinceFull = RECENT_POLLS;

    SpaceReserve(Path folder) throws IOException {
        this.folder = folder;
        // Not zeros, which take no room on a file system that compresses.
        byte[] filler = new byte[RESERVE_BYTES];
        ThreadLocalRandom.current().nextBytes(filler);
        reserve = Files.write(folder.resolve("reserve"), filler);
        var unused = watcher.scheduleWithFixedDelay(this::poll, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    }

    /** Whether it is too full for a launch, or has been full in the last seconds. */
    synchronized boolean hasRunOut() {
        return pollsSinceFull < RECENT_POLLS || Room.freeIn(folder) < Room.LEAST_TEMPORARY_BYTES - RESERVE_BYTES;
    }

    @Override
    public void close() {
        watcher.shutdownNow();
    }

    private synchronized void poll() {
        pollsSinceFull++;
        if (Room.freeIn(folder) < FULL_BYTES) {
            pollsSinceFull = 0;
            reserve.toFile().delete();
        }
    }
}
