package dev.offload.benchmarks.peers;

import dev.offload.benchmarks.loops.Orders;
import dev.offload.benchmarks.loops.Subject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** A cluster of the submitter and two workers, in a system that has no dependencies between tasks. */
abstract class Peer implements Subject<CompletableFuture<Long>> {
    private final Workers workers;

    Peer(Workers workers) {
        this.workers = workers;
    }

    abstract CompletableFuture<Long> submit(Job job);

    long call(Job job) throws ExecutionException, InterruptedException {
        return submit(job).get();
    }

    /** The workers that the cluster counts as members. */
    abstract int joinedWorkers();

    /** Lets the cluster settle after its members have changed. */
    void settle() throws InterruptedException {}

    /** The first task goes out as soon as one worker can take it. */
    final void serve(String version) throws Exception {
        awaitJoined(1);
        Orders.serve(this, WORKERS, version);
    }

    @Override
    public final CompletableFuture<Long> empty() {
        return submit(Job.EMPTY);
    }

    @Override
    public final void emptyAndWait() throws ExecutionException, InterruptedException {
        call(Job.EMPTY);
    }

    @Override
    public final double lastAndWait(double[] values) throws ExecutionException, InterruptedException {
        return Double.longBitsToDouble(call(Job.last(values)));
    }

    @Override
    public final CompletableFuture<Long> cell(long iterations) {
        return submit(Job.cell(iterations, 0, 0));
    }

    @Override
    public final CompletableFuture<Long> cell(
            long iterations, CompletableFuture<Long> left, CompletableFuture<Long> right) {
        return left.thenCombine(right, (one, other) -> Job.cell(iterations, one, other))
                .thenCompose(this::submit);
    }

    @Override
    public CompletableFuture<Long> awaitKill(Path pidFile) {
        return submit(Job.awaitKill(pidFile));
    }

    @Override
    public final CompletableFuture<Long> workerAfterPause() {
        return submit(Job.PAUSE);
    }

    @Override
    public final void restoreWorkers() throws IOException, InterruptedException {
        workers.fill();
        awaitJoined(WORKERS);
        settle();
    }

    private void awaitJoined(int count) throws InterruptedException {
        while (joinedWorkers() < count) {
            workers.requireAlive();
            Thread.sleep(5);
        }
    }
}
