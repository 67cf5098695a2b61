package dev.offload.internal.runtime.client;

import dev.offload.OffloadException;
import dev.offload.OffloadExecutor;
import dev.offload.Task;
import dev.offload.TaskOptions;
import dev.offload.internal.runtime.executor.Work;
import dev.offload.internal.runtime.multihost.JvmExit;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A runtime seen as an executor. It keeps track of its own tasks, so that it can be shut down by itself. */
final class TaskExecutor implements OffloadExecutor {
    private static final long FOR_EVER_NANOS = Long.MAX_VALUE;

    private final HostRuntime runtime;
    private final boolean ownsRuntime;
    private final Set<Call> unfinished = ConcurrentHashMap.newKeySet();

    /** One for each task that is unfinished or being called, and one until the shutdown. */
    private final AtomicLong holds = new AtomicLong(1);

    private final AtomicBoolean shutDown = new AtomicBoolean();
    private final CountDownLatch drained = new CountDownLatch(1);
    private final CountDownLatch terminated;
    private volatile boolean cancelling;

    TaskExecutor(HostRuntime runtime, boolean ownsRuntime) {
        this.runtime = runtime;
        this.ownsRuntime = ownsRuntime;
        terminated = ownsRuntime ? new CountDownLatch(1) : drained;
    }

    @Override
    public <T extends @Nullable Object> Task<T> submit(Callable<T> work) {
        return call(Work.of(work), true);
    }

    @Override
    public Task<?> submit(Runnable work) {
        return call(Work.of(work, null), true);
    }

    @Override
    public <T extends @Nullable Object> Task<T> submit(Runnable work, T result) {
        return call(Work.of(work, result), true);
    }

    @Override
    public void execute(Runnable work) {
        var unused = call(Work.of(work, null), false);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(Collection<? extends Callable<T>> work)
            throws InterruptedException {
        return invokeAll(work, FOR_EVER_NANOS, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> List<Future<T>> invokeAll(
            Collection<? extends Callable<T>> work, long timeout, TimeUnit unit) throws InterruptedException {
        try (Invocation<T> invocation = new Invocation<>(runtime, unit.toNanos(timeout))) {
            work.forEach(one -> invocation.add(submit(one)));
            return invocation.awaitAll();
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> work)
            throws InterruptedException, ExecutionException {
        try {
            return invokeAny(work, FOR_EVER_NANOS, TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw new IllegalStateException("there was no time limit", e);
        }
    }

    @Override
    public <T extends @Nullable Object> T invokeAny(Collection<? extends Callable<T>> work, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (work.isEmpty()) {
            throw new IllegalArgumentException("invokeAny needs at least one task");
        }
        try (Invocation<T> invocation = new Invocation<>(runtime, unit.toNanos(timeout))) {
            work.forEach(one -> invocation.add(submit(one)));
            return invocation.awaitAny();
        }
    }

    @Override
    public void shutdown() {
        if (shutDown.compareAndSet(false, true)) {
            release();
            if (ownsRuntime) {
                // Like the threads of a pool, it keeps the JVM alive for the tasks that are left.
                Thread closer = new Thread(this::closeRuntimeWhenDrained, "offload-executor");
                closer.setDaemon(false);
                closer.start();
            }
        }
    }

    @Override
    public List<Runnable> shutdownNow() {
        cancelling = true;
        shutdown();
        Invocation.cancelAll(runtime, unfinished);
        return new ArrayList<>();
    }

    @Override
    public boolean isShutdown() {
        return shutDown.get();
    }

    @Override
    public boolean isTerminated() {
        return terminated.getCount() == 0;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return terminated.await(timeout, unit);
    }

    private <T extends @Nullable Object> Task<T> call(Work work, boolean handedOut) {
        holds.incrementAndGet();
        try {
            if (shutDown.get()) {
                throw new RejectedExecutionException(
                        "task " + work.method().name() + " was submitted after its executor was shut down");
            }
            Task<T> task = runtime.submit(work.method(), TaskOptions.none(), work.arguments());
            track(TaskHandle.of(task).callOf(runtime.calls), handedOut);
            return task;
        } finally {
            release();
        }
    }

    private void track(Call call, boolean handedOut) {
        holds.incrementAndGet();
        unfinished.add(call);
        call.completion.whenDone(outcome -> {
            try {
                if (ownsRuntime && !handedOut && outcome instanceof Outcome.Failed failed) {
                    runtime.notices().error(failed.failure.message());
                }
            } finally {
                unfinished.remove(call);
                release();
            }
        });
        if (cancelling) {
            Invocation.cancelAll(runtime, List.of(call));
        }
    }

    private void closeRuntimeWhenDrained() {
        try {
            drained.await();
            runtime.closeForExecutor();
        } catch (InterruptedException e) {
            runtime.abandon();
        } catch (OffloadException stopped) {
            // During an exit the runtime's own hook has the word.
            if (!JvmExit.hasBegun()) {
                ProgramEnd.denySuccess("its executor could not finish: " + stopped.getMessage());
                throw stopped;
            }
        } finally {
            terminated.countDown();
        }
    }

    private void release() {
        if (holds.decrementAndGet() == 0) {
            drained.countDown();
        }
    }
}
