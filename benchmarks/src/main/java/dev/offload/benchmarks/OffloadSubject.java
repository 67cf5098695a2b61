package dev.offload.benchmarks;

import dev.offload.Input;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.benchmarks.loops.Orders;
import dev.offload.benchmarks.loops.Subject;
import java.nio.file.Path;

/** Offload under the loops that the JVM peers run too. */
public final class OffloadSubject implements Subject<Task<Long>> {
    private final LoadsTasks tasks;

    OffloadSubject(OffloadRuntime runtime) {
        tasks = LoadsTasks.on(runtime);
    }

    /** Takes the number of ranks, and the version to report. */
    public static void main(String[] args) throws Exception {
        int ranks = Integer.parseInt(args[0]);
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(ranks).start()) {
            Orders.serve(new OffloadSubject(runtime), ranks, args[1]);
        }
    }

    @Override
    public Task<Void> empty() {
        return tasks.empty();
    }

    @Override
    public double lastAndWait(double[] values) {
        return tasks.last(values).join();
    }

    @Override
    public Task<Long> cell(long iterations) {
        return tasks.cell(iterations, 0, 0);
    }

    @Override
    public Task<Long> cell(long iterations, Task<Long> left, Task<Long> right) {
        return tasks.cell(Input.of(iterations), left, right);
    }

    @Override
    public Task<Long> awaitKill(Path pidFile) {
        return tasks.awaitKill(pidFile);
    }

    @Override
    public Task<Integer> workerAfterPause() {
        return tasks.rankAfterPause();
    }
}
