package dev.offload.benchmarks;

import dev.offload.Offload;
import dev.offload.TaskContext;
import dev.offload.benchmarks.loops.Work;
import java.io.IOException;
import java.nio.file.Path;

/** The tasks that are measured. */
final class Loads {
    private Loads() {}

    @Offload
    static void empty() {}

    @Offload
    static double last(double[] values) {
        return Work.last(values);
    }

    @Offload
    static long cell(long iterations, long left, long right) {
        return Work.cell(iterations, left, right);
    }

    @Offload
    static long awaitKill(Path pidFile) throws IOException, InterruptedException {
        return Work.awaitKill(pidFile);
    }

    @Offload
    static void awaitCancellation() throws InterruptedException {
        Thread.sleep(Long.MAX_VALUE);
    }

    @Offload
    static int rankAfterPause(TaskContext context) throws InterruptedException {
        Work.pause();
        return context.rank();
    }
}
