package dev.offload.internal.runtime;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.LaunchFolder.Fact;
import dev.offload.internal.runtime.client.HostRuntime;
import dev.offload.internal.settings.Setting;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Waits for the supervisor to ask for a suspension, has this host's tasks save, and says so. The supervisor ends it. */
final class Suspender {
    private static final long POLL_NANOS = 100_000_000;

    private final Launch launch;

    private Suspender(Launch launch) {
        this.launch = launch;
    }

    static void start(Launch launch, int hostIndex) {
        Daemons.start("offload-suspension", () -> new Suspender(launch).serve(hostIndex));
    }

    /** A file and not a signal, which would kill a JVM that has not set its handler yet. */
    private void serve(int hostIndex) {
        while (!launch.folder().has(Fact.SUSPEND)) {
            LockSupport.parkNanos(POLL_NANOS);
        }
        launch.runtimes().stream()
                .map(runtime -> CompletableFuture.runAsync(
                        () -> save(runtime), work -> Daemons.start("offload-suspension", work)))
                .toList()
                .forEach(CompletableFuture::join);
        launch.folder().add(Fact.SAVED, hostIndex);
    }

    private void save(HostRuntime runtime) {
        Duration grace = runtime.settings().duration(Setting.SUSPEND_GRACE);
        launch.folder().add(Fact.GRACE_MILLIS, grace.toMillis());
        try {
            runtime.suspend(grace);
        } catch (OffloadException closed) {
            // Then it has nothing to save.
        }
    }
}
