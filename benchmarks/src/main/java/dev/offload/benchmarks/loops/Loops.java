package dev.offload.benchmarks.loops;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The measuring loops of the JVM systems. Each returns nanoseconds. peers/python/loops.py has their twins. */
public final class Loops<F extends Future<Long>> {
    public static final int LARGE_BYTES = 16 << 20;
    private static final int IN_FLIGHT = 1024;

    private final Subject<F> subject;
    private final int workers;
    private double[] large = {};

    public Loops(Subject<F> subject, int workers) {
        this.subject = subject;
        this.workers = workers;
    }

    public long flood(long count) throws ExecutionException, InterruptedException {
        return inWindow(count, subject::empty);
    }

    public long independent(long count, long iterations) throws ExecutionException, InterruptedException {
        return inWindow(count, () -> subject.cell(iterations));
    }

    public long trips(long count) throws ExecutionException, InterruptedException {
        long start = System.nanoTime();
        for (long i = 0; i < count; i++) {
            subject.emptyAndWait();
        }
        return System.nanoTime() - start;
    }

    /** One call at a time, each with another array, timed from the call to its result. */
    public long arguments(long count) throws ExecutionException, InterruptedException {
        if (large.length == 0) {
            large = new double[LARGE_BYTES / Double.BYTES];
        }
        long nanos = 0;
        for (long i = 0; i < count; i++) {
            double mark = large[0] + 1;
            Arrays.fill(large, mark);
            long start = System.nanoTime();
            double echoed = subject.lastAndWait(large);
            nanos += System.nanoTime() - start;
            if (echoed != mark) {
                throw new IllegalStateException("the worker saw " + echoed + ", not " + mark);
            }
        }
        return nanos;
    }

    /** A column for each of two workers, so a cell's neighbours in the step before are both cells of that step. */
    public long stencil(long count, long iterations) throws ExecutionException, InterruptedException {
        long steps = count / 2;
        long start = System.nanoTime();
        F left = subject.cell(iterations);
        F right = subject.cell(iterations);
        for (long step = 1; step < steps; step++) {
            F nextLeft = subject.cell(iterations, left, right);
            right = subject.cell(iterations, left, right);
            left = nextLeft;
        }
        long depth = Math.min(left.get(), right.get());
        long nanos = System.nanoTime() - start;
        if (depth != steps) {
            throw new IllegalStateException("a stencil of " + steps + " steps ended at depth " + depth);
        }
        return nanos;
    }

    /** From SIGKILL to the task's next start. The processes share a monotonic clock, because they are on one node. */
    public long kill() throws ExecutionException, InterruptedException, IOException {
        awaitWorkers();
        return killNow();
    }

    /** The same, without first waiting until every worker is there and free. */
    public long killNow() throws ExecutionException, InterruptedException, IOException {
        Path folder = Files.createTempDirectory("offload-benchmark-");
        Path pidFile = folder.resolve("pid");
        try {
            F victim = subject.awaitKill(pidFile);
            while (!Files.exists(pidFile) && !victim.isDone()) {
                Thread.sleep(50);
            }
            ProcessHandle worker =
                    ProcessHandle.of(Long.parseLong(Files.readString(pidFile))).orElseThrow();
            long killNanos = System.nanoTime();
            worker.destroyForcibly();
            return victim.get() - killNanos;
        } finally {
            Files.deleteIfExists(pidFile);
            Files.delete(folder);
        }
    }

    /** Until every worker has run a task. */
    public long awaitWorkers() throws ExecutionException, InterruptedException, IOException {
        long start = System.nanoTime();
        subject.restoreWorkers();
        Set<Number> seen = new HashSet<>();
        while (seen.size() < workers) {
            for (var task :
                    Stream.generate(subject::workerAfterPause).limit(workers).toList()) {
                seen.add(task.get());
            }
        }
        return System.nanoTime() - start;
    }

    /** A cell on as many plain threads as there are workers: the rate that counts as full efficiency. */
    public long bare(long iterations) throws InterruptedException {
        List<Thread> threads = Stream.generate(() -> new Thread(() -> {
                    if (Work.cell(iterations, 0, 0) != 1) {
                        throw new IllegalStateException("a first cell has depth 1");
                    }
                }))
                .limit(workers)
                .toList();
        long start = System.nanoTime();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        return System.nanoTime() - start;
    }

    private static long inWindow(long count, Supplier<Future<?>> submit)
            throws ExecutionException, InterruptedException {
        Queue<Future<?>> inFlight = new ArrayDeque<>();
        long start = System.nanoTime();
        for (long i = 0; i < count; i++) {
            if (inFlight.size() == IN_FLIGHT) {
                inFlight.remove().get();
            }
            inFlight.add(submit.get());
        }
        for (Future<?> task : inFlight) {
            task.get();
        }
        return System.nanoTime() - start;
    }
}
