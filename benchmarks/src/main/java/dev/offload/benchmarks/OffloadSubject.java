package dev.offload.benchmarks;

import dev.offload.Input;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.benchmarks.loops.DataLoops;
import dev.offload.benchmarks.loops.Loops;
import dev.offload.benchmarks.loops.Orders;
import dev.offload.benchmarks.loops.Subject;
import java.nio.file.Path;
import java.util.function.Function;

/** Offload under the loops that the JVM peers run too. */
public final class OffloadSubject implements Subject<Task<Long>> {
    private final LoadsTasks tasks;
    private final Function<double[], Task<Double>> last;

    OffloadSubject(OffloadRuntime runtime) {
        this(runtime, false);
    }

    private OffloadSubject(OffloadRuntime runtime, boolean marked) {
        tasks = LoadsTasks.on(runtime);
        BufferLoadsTasks buffers = BufferLoadsTasks.on(runtime);
        last = marked ? values -> buffers.element(Input.of(values), Input.of(values.length - 1)) : tasks::last;
    }

    /** Takes the number of ranks, the version to report, and whether tasks take arrays as {@code @In} buffers. */
    public static void main(String[] args) throws Exception {
        int ranks = Integer.parseInt(args[0]);
        boolean marked = Boolean.parseBoolean(args[2]);
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(ranks).start()) {
            OffloadSubject subject = new OffloadSubject(runtime, marked);
            subject.emptyAndWait();
            DataLoops data =
                    new DataLoops(marked ? OffloadDataflows.marked(runtime) : OffloadDataflows.unmarked(runtime));
            Orders.serve(args[1], data.orElse(Orders.handlerOf(new Loops<>(subject, ranks))));
        }
    }

    @Override
    public Task<Void> empty() {
        return tasks.empty();
    }

    @Override
    public double lastAndWait(double[] values) {
        return last.apply(values).join();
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
