package dev.offload.internal.values.core;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Runs jobs in order, a few at a time. It holds no thread while it is empty. */
final class JobQueue {
    private record Job(long valueId, Runnable body) {}

    private final Executor threads;
    private final int width;
    private final Queue<Job> waiting = new ArrayDeque<>();
    private int running;

    JobQueue(Executor threads, int width) {
        this.threads = threads;
        this.width = width;
    }

    void add(long valueId, Runnable body) {
        synchronized (this) {
            waiting.add(new Job(valueId, body));
            if (running == width) {
                return;
            }
            running++;
        }
        threads.execute(this::work);
    }

    /** Drops those of these values that have not begun. */
    synchronized void cancel(LongPredicate valueId) {
        waiting.removeIf(job -> valueId.test(job.valueId));
    }

    private void work() {
        for (Job job = next(); job != null; job = next()) {
            job.body.run();
        }
    }

    private synchronized @Nullable Job next() {
        Job job = waiting.poll();
        if (job == null) {
            running--;
        }
        return job;
    }
}
