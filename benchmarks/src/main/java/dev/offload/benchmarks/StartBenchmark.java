package dev.offload.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadRuntime;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * How long 32 ranks on 4 nodes take to come up, when each JVM waits 2 s before it starts and one is killed meanwhile.
 * The wait stands for a slow file system, and shows whether starts overlap on a machine with few cores.
 */
public final class StartBenchmark {
    private static final int RANKS = 32;
    private static final long WAIT_NANOS = 2_000_000_000;

    /** A JVM that pauses at its start makes this file, with its process id at the end, and goes on when that is gone. */
    private static final String PAUSE_FILE = "vm.paused.";

    private final Map<String, Long> seenAtNanos = new HashMap<>();
    private boolean hasKilled;

    private StartBenchmark() {}

    public static void main(String[] args) throws Exception {
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        var unused = timer.scheduleWithFixedDelay(new StartBenchmark()::releaseThoseDue, 0, 20, TimeUnit.MILLISECONDS);
        Table.printHeader();
        long start = System.nanoTime();
        try (OffloadRuntime runtime = OffloadRuntime.builder()
                .ranks(RANKS)
                .rankJvmFlag("-XX:+UnlockDiagnosticVMOptions")
                .rankJvmFlag("-XX:+PauseAtStartup")
                .start()) {
            new OffloadSubject(runtime).emptyAndWait();
            Table.print("The first result, s", "%.1f", (double) (System.nanoTime() - start) / 1e9);
            runtime.resize(RANKS);
            Table.print("All " + RANKS + " ranks up, s", "%.1f", (double) (System.nanoTime() - start) / 1e9);
        } finally {
            timer.shutdown();
        }
    }

    private void releaseThoseDue() {
        for (File file : requireNonNull(new File(".").listFiles((folder, name) -> name.startsWith(PAUSE_FILE)))) {
            String pid = file.getName().substring(PAUSE_FILE.length());
            if (System.nanoTime() - seenAtNanos.computeIfAbsent(pid, any -> System.nanoTime()) < WAIT_NANOS) {
                continue;
            }
            if (!hasKilled) {
                hasKilled = ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroyForcibly();
            }
            var unused = file.delete();
        }
    }
}
