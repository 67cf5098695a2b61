package dev.offload.internal.runtime.client;

import dev.offload.OffloadException;
import dev.offload.Task;
import dev.offload.TaskFailedException;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The tasks of one {@code invokeAll} or {@code invokeAny}. However that ends, none of them is left running. */
final class Invocation<T extends @Nullable Object> implements AutoCloseable {
    private final HostRuntime runtime;
    private final List<Task<T>> tasks = new ArrayList<>();
    private final List<Call> calls = new ArrayList<>();
    private final long startNanos = System.nanoTime();
    private final long timeoutNanos;
    private boolean failuresMatter = true;

    Invocation(HostRuntime runtime, long timeoutNanos) {
        this.runtime = runtime;
        this.timeoutNanos = Math.max(0, timeoutNanos);
    }

    /** The newest first, or each cancellation would free a rank for a task that is about to be cancelled. */
    static void cancelAll(HostRuntime runtime, Collection<Call> calls) {
        List<Call> unfinished = calls.stream()
                .filter(call -> !call.completion.isDone())
                .sorted(Comparator.comparingLong(call -> -call.id))
                .toList();
        unfinished.forEach(call -> runtime.calls.cancel(call, true));
        unfinished.forEach(call -> call.completion.awaitUninterruptibly());
    }

    void add(Task<T> task) {
        tasks.add(task);
        calls.add(TaskHandle.of(task).callOf(runtime.calls));
    }

    List<Future<T>> awaitAll() throws InterruptedException {
        try {
            for (Call call : calls) {
                call.completion.await(nanosLeft(), TimeUnit.NANOSECONDS);
            }
        } catch (TimeoutException e) {
            // The rest are handed out cancelled.
        }
        return new ArrayList<>(tasks);
    }

    /** In the order that {@code asCompleted} journals, so that a resumed run has the same winner. */
    T awaitAny() throws InterruptedException, ExecutionException, TimeoutException {
        failuresMatter = false;
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, nanosLeft(), TimeUnit.NANOSECONDS);
        var unused = late.thenAcceptAsync(ignored -> cancelAll(runtime, calls));
        Throwable last = null;
        try {
            for (Task<T> task : runtime.asCompleted(tasks)) {
                try {
                    return task.join();
                } catch (TaskFailedException | CancellationException e) {
                    last = e;
                }
            }
        } catch (OffloadException e) {
            if (Thread.interrupted()) {
                throw new InterruptedException(e.getMessage());
            }
            throw new ExecutionException(e);
        } finally {
            late.cancel(false);
        }
        if (!late.isCancelled()) {
            throw new TimeoutException("none of " + tasks.size() + " tasks succeeded in time");
        }
        throw new ExecutionException(last);
    }

    @Override
    public void close() {
        cancelAll(runtime, calls);
        for (Call call : calls) {
            if (!failuresMatter && call.completion.awaitUninterruptibly() instanceof Outcome.Failed failed) {
                runtime.calls.onSeen(failed);
            }
        }
    }

    private long nanosLeft() {
        return timeoutNanos - (System.nanoTime() - startNanos);
    }
}
