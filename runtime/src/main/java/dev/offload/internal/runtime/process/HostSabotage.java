package dev.offload.internal.runtime.process;

import dev.offload.OffloadException;
import dev.offload.internal.launch.LaunchFolder;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** The injected faults that strike on the host's own node. */
final class HostSabotage {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private HostSabotage() {}

    /** Through a shell, because Java will not signal its own process. */
    static void killHost() {
        run(List.of("sh", "-c", "kill -KILL " + ProcessHandle.current().pid()));
    }

    static void killMpiexec() {
        ProcessHandle shell = ProcessHandle.current().parent().orElseThrow();
        shell.parent().orElseThrow().destroyForcibly();
        // The loop stays at its point until the supervisor has ended this process too.
        for (long end = System.nanoTime() + LONGEST_WAIT.toNanos(); System.nanoTime() - end < 0; ) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
        killHost();
    }

    static void switchLink(LaunchFolder launch, String node, boolean cut) {
        run(List.of(launch.first(LaunchFolder.Fact.LINK_SWITCH).orElseThrow(), node, cut ? "down" : "up"));
    }

    private static void run(List<String> command) {
        try {
            Process process = new ProcessBuilder(command).inheritIO().start();
            if (!process.waitFor(LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
                process.destroyForcibly();
                throw new OffloadException("a fault could not be injected: " + Words.join(command) + " failed");
            }
        } catch (IOException | InterruptedException e) {
            throw new OffloadException("a fault could not be injected: " + e, e);
        }
    }
}
