package dev.offload.internal.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Runs commands under a time limit, from any thread. Closing it ends those that still run. */
final class ChildProcesses implements AutoCloseable {
    /** A supervisor needs up to 5 s to end its run in good order. */
    private static final long GRACE_SECONDS = 6;

    private final Duration limit;
    private final List<Process> started = new ArrayList<>();
    private boolean closed;

    /** The lines are those of both standard streams. */
    record Outcome(boolean timedOut, int status, List<String> lines) {
        boolean succeeded() {
            return !timedOut && status == 0;
        }

        String text() {
            return String.join("\n", lines).strip();
        }
    }

    ChildProcesses(Duration limit) {
        this.limit = limit;
    }

    Duration limit() {
        return limit;
    }

    Outcome run(ProcessBuilder command) throws IOException, InterruptedException {
        // Not a pipe, which a stray grandchild could hold open.
        Path output = Files.createTempFile("offload-doctor-", ".log");
        output.toFile().deleteOnExit();
        Process process = start(command.redirectErrorStream(true).redirectOutput(output.toFile()));
        boolean timedOut = !process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
        // Read first, so that it holds nothing that the ending caused.
        List<String> lines =
                new String(Files.readAllBytes(output), UTF_8).lines().toList();
        end(process).join();
        return new Outcome(timedOut, timedOut ? -1 : process.exitValue(), lines);
    }

    @Override
    public synchronized void close() {
        closed = true;
        started.stream().map(ChildProcesses::end).toList().forEach(CompletableFuture::join);
    }

    private synchronized Process start(ProcessBuilder command) throws IOException {
        if (closed) {
            throw new IOException("interrupted");
        }
        Process process = command.start();
        started.add(process);
        process.getOutputStream().close();
        return process;
    }

    private static CompletableFuture<Void> end(Process process) {
        List<ProcessHandle> descendants =
                process.isAlive() ? process.descendants().toList() : List.of();
        process.destroy();
        return process.onExit()
                .completeOnTimeout(process, GRACE_SECONDS, TimeUnit.SECONDS)
                .thenRun(() -> {
                    process.destroyForcibly();
                    descendants.forEach(ProcessHandle::destroyForcibly);
                });
    }
}
