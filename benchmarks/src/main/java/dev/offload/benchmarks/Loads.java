package dev.offload.benchmarks;

import dev.offload.Offload;
import dev.offload.TaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The tasks that are measured. */
final class Loads {
    private Loads() {}

    @Offload
    static void empty() {}

    @Offload
    static double last(double[] values) {
        return values[values.length - 1];
    }

    /** Each first attempt names its process in a file, and waits to be killed. The replay says when it began. */
    @Offload
    static long awaitKill(TaskContext context, Path pidFile) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        if (context.attempt() == 1) {
            Path draft = Files.writeString(
                    pidFile.resolveSibling("draft"),
                    String.valueOf(ProcessHandle.current().pid()));
            Files.move(draft, pidFile);
            Thread.sleep(Long.MAX_VALUE);
        }
        return startNanos;
    }

    @Offload
    static int rankAfterPause(TaskContext context) throws InterruptedException {
        Thread.sleep(20);
        return context.rank();
    }
}
