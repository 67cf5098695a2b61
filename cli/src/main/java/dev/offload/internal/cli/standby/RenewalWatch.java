package dev.offload.internal.cli.standby;

import dev.offload.internal.common.concurrent.Daemons;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Notices that the lease has not been renewed for as long as a standby waits. A host that has lost only the run's folder would
 * go on handing out tasks, beside those of the next. It has a thread of its own, because a renewal may hang.
 */
final class RenewalWatch implements AutoCloseable {
    /** Counted, so that a pause of this process is no lapse. */
    private static final long POLL_MILLIS = 250;

    private final Consumer<Duration> onLapse;
    private final CountDownLatch closed = new CountDownLatch(1);
    private boolean started;
    private Optional<Duration> limit = Optional.empty();
    private long silentMillis;

    /** The action runs once for each lapse. */
    RenewalWatch(Consumer<Duration> onLapse) {
        this.onLapse = onLapse;
    }

    /** The limit is empty while no standby waits. */
    synchronized void onRenewed(Optional<Duration> limit) {
        this.limit = limit;
        silentMillis = 0;
        if (!started) {
            started = true;
            Daemons.start("offload-lease-watch", this::watch);
        }
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void watch() {
        try {
            while (!closed.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                poll();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void poll() {
        silentMillis += POLL_MILLIS;
        if (limit.isPresent() && silentMillis >= limit.get().toMillis()) {
            onLapse.accept(limit.get());
            limit = Optional.empty();
        }
    }
}
