package dev.offload.benchmarks.loops;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

/**
 * A task runtime as its submitter sees it. Each method runs its namesake in {@link Work} on a worker.
 *
 * @param <F> a task that others can depend on
 */
public interface Subject<F extends Future<Long>> {
    int WORKERS = 2;

    Future<?> empty();

    /** For a system in which waiting has a faster path than a future. */
    default void emptyAndWait() throws ExecutionException, InterruptedException {
        empty().get();
    }

    double lastAndWait(double[] values) throws ExecutionException, InterruptedException;

    /** A cell without inputs. */
    F cell(long iterations);

    /** Returns at once. The task starts when both inputs are there. */
    F cell(long iterations, F left, F right);

    /** Must survive the death of its worker. */
    F awaitKill(Path pidFile);

    /** A number that tells the worker from the other. */
    Future<? extends Number> workerAfterPause();

    /** For a system that does not replace a dead worker itself. */
    default void restoreWorkers() throws IOException, InterruptedException {}
}
