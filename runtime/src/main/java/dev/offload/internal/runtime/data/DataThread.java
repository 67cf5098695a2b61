package dev.offload.internal.runtime.data;

import dev.offload.internal.common.concurrent.Waits;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;

/** Runs the loop's jobs one after the other, and hands their results back to it in that order. */
public final class DataThread {
    private final Queue<Runnable> results = new ConcurrentLinkedQueue<>();
    private final Executor executor;
    private final Runnable wakeLoop;
    private volatile boolean skipping;
    private boolean used;

    DataThread(Executor executor, Runnable wakeLoop) {
        this.executor = executor;
        this.wakeLoop = wakeLoop;
    }

    /** {@code then} runs on the loop. If the job throws, so does the loop, and no later job begins. */
    public <T> void start(DataJob<T> job, Consumer<T> then) {
        startEvenIfSkipping(() -> {
            if (!skipping) {
                T result = job.run();
                toLoop(() -> then.accept(result));
            }
        });
    }

    /** For cleaning up, which the end of the run waits for. */
    void startEvenIfSkipping(Runnable work) {
        used = true;
        executor.execute(() -> {
            try {
                work.run();
            } catch (RuntimeException | Error e) {
                skipping = true;
                toLoop(() -> {
                    throw e;
                });
            }
        });
    }

    /** Returns how many there were. */
    int deliverResults() {
        int count = 0;
        for (Runnable result = results.poll(); result != null; result = results.poll()) {
            result.run();
            count++;
        }
        return count;
    }

    boolean hasResults() {
        return !results.isEmpty();
    }

    /** No job begins from now on. */
    void skipJobs() {
        skipping = true;
    }

    /** Waits for a job that has begun. */
    void close() {
        skipJobs();
        if (used) {
            Waits.join(CompletableFuture.runAsync(() -> {}, executor));
        }
        if (executor instanceof ExecutorService service) {
            service.shutdown();
        }
    }

    private void toLoop(Runnable result) {
        results.add(result);
        wakeLoop.run();
    }
}
