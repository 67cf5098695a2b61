package dev.offload.internal.values.server;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.values.setup.StoreSpec;
import java.nio.file.Files;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Tells when a store's run is over, if no order has said so. */
final class EndWatch {
    private static final long POLL_MILLIS = 100;

    /** The lease is on a file server that all nodes share. */
    private static final long LEASE_POLL_MILLIS = 1000;

    private final StoreSpec spec;
    private final AtomicInteger users = new AtomicInteger();
    private volatile boolean used;
    private volatile boolean leaseIsGone;

    EndWatch(StoreSpec spec) {
        this.spec = spec;
    }

    /** A client or a host. Other stores do not count, or two would keep each other alive. */
    void onConnected() {
        users.incrementAndGet();
        used = true;
    }

    void onDisconnected() {
        users.decrementAndGet();
    }

    void awaitEnd() {
        // On a thread of its own, because the file server may hang.
        Daemons.start("offload-store-lease", () -> {
            while (!Files.notExists(spec.lease())) {
                pause(LEASE_POLL_MILLIS);
            }
            leaseIsGone = true;
        });
        boolean seesOwner = spec.owner().isVisible();
        long idleMillis = 0;
        while (!leaseIsGone && (seesOwner ? spec.owner().isRunning() : idleMillis < spec.graceMillis())) {
            pause(POLL_MILLIS);
            idleMillis = used || users.get() > 0 ? 0 : idleMillis + POLL_MILLIS;
            used = false;
        }
    }

    private static void pause(long millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }
}
