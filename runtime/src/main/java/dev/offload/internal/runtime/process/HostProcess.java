package dev.offload.internal.runtime.process;

import dev.offload.OffloadException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** This process, and the mpiexec above it. */
final class HostProcess {
    private static final Pattern OPEN_MPI_LAUNCHER = Pattern.compile(".*/(prterun|prte|prted)");
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private HostProcess() {}

    /** Empty once it has died, because an orphan gets another parent. */
    static Optional<ProcessHandle> mpiexec() {
        return Stream.iterate(
                        ProcessHandle.current().parent(),
                        Optional::isPresent,
                        child -> child.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .filter(ancestor -> ancestor.info()
                        .command()
                        .filter(OPEN_MPI_LAUNCHER.asMatchPredicate())
                        .isPresent())
                .findFirst();
    }

    /** Through a shell, because Java will not signal its own process. */
    static void kill() {
        try {
            new ProcessBuilder(
                            "sh", "-c", "kill -KILL " + ProcessHandle.current().pid())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        awaitDeath();
    }

    static void killMpiexec() {
        mpiexec().orElseThrow().destroyForcibly();
        awaitDeath();
    }

    /** Keeps the loop at the point where the fault struck. */
    private static void awaitDeath() {
        for (long end = System.nanoTime() + LONGEST_WAIT.toNanos(); System.nanoTime() - end < 0; ) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
        throw new OffloadException("the host has outlived an injected fault that should have ended it");
    }
}
