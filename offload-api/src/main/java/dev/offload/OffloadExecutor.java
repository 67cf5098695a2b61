package dev.offload;

import dev.offload.internal.api.RuntimeProvider;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * An {@link ExecutorService} whose work runs as tasks: on ranks, again after a loss, and not again on resume once it has
 * finished. Safe for many threads. Only Offload implements this interface.
 *
 * <pre>{@code
 * var pool = OffloadExecutor.start();      // in place of Executors.newFixedThreadPool(8)
 * Future<double[]> image = pool.submit(() -> image(shot, model));
 * pool.shutdown();
 * }</pre>
 *
 * <p>Hold it as {@code var} or {@code OffloadExecutor}. Its own methods have the compiler make a lambda serializable,
 * which those of {@code ExecutorService} do not. An object of a class needs no such help, and need not be serializable.
 *
 * <p>It differs from a pool of threads in these ways:
 *
 * <ul>
 *   <li>The work is copied when it is submitted, with all that it captures. What it changes there stays on its rank, and
 *       only its result comes back. It must be safe to run twice.
 *   <li>Work that cannot be copied is refused with an {@link IllegalArgumentException} that names the obstacle.
 *   <li>The cause of an {@link ExecutionException} is a {@link TaskFailedException}.
 *   <li>Once its runtime has ended, new work is refused with an {@link OffloadException}.
 * </ul>
 */
public interface OffloadExecutor extends ExecutorService {

    /**
     * Starts a run as {@link OffloadRuntime#start} does, with this executor as the only way in. The run ends when the
     * executor has been shut down, or the program has ended, and its tasks are done. A failure is kept in its future, or
     * logged if the work was given to {@code execute}. If the program ends and has not asked for it, the exit status is
     * 1. For settings in code, use {@link OffloadRuntime#executor}.
     *
     * @throws OffloadException if a setting is wrong, or the run's folder cannot be used
     */
    static OffloadExecutor start() {
        return RuntimeProvider.find().startExecutor();
    }

    /**
     * The type that makes a lambda with a result fit to travel.
     *
     * @param <T> the type of the result
     */
    @FunctionalInterface
    interface SerializableCallable<T extends @Nullable Object> extends Callable<T>, Serializable {}

    /** The type that makes a lambda without a result fit to travel. */
    @FunctionalInterface
    interface SerializableRunnable extends Runnable, Serializable {}

    /** Calls a task that returns what {@code work} does. It waits only while too many tasks are outstanding. */
    @Override
    <T extends @Nullable Object> Task<T> submit(Callable<T> work);

    /** As {@link #submit(Callable)}, for a lambda. */
    default <T extends @Nullable Object> Task<T> submit(SerializableCallable<T> work) {
        return submit((Callable<T>) work);
    }

    /** Calls a task that runs {@code work}, and returns null. */
    @Override
    Task<?> submit(Runnable work);

    /** As {@link #submit(Runnable)}, for a lambda. */
    default Task<?> submit(SerializableRunnable work) {
        return submit((Runnable) work);
    }

    /** Calls a task that runs {@code work}, and returns a copy of {@code result} as the work has left it. */
    @Override
    <T extends @Nullable Object> Task<T> submit(Runnable work, T result);

    /** As {@link #submit(Runnable, Object)}, for a lambda. */
    default <T extends @Nullable Object> Task<T> submit(SerializableRunnable work, T result) {
        return submit((Runnable) work, result);
    }

    /** As {@link #execute(Runnable)}, for a lambda. */
    default void execute(SerializableRunnable work) {
        execute((Runnable) work);
    }

    /** As {@link #invokeAll(Collection)}, for a list of lambdas. */
    default <T extends @Nullable Object> List<Future<T>> invokeAll(List<? extends SerializableCallable<T>> work)
            throws InterruptedException {
        return invokeAll((Collection<? extends Callable<T>>) work);
    }

    /** As {@link #invokeAll(Collection, long, TimeUnit)}, for a list of lambdas. */
    default <T extends @Nullable Object> List<Future<T>> invokeAll(
            List<? extends SerializableCallable<T>> work, long timeout, TimeUnit unit) throws InterruptedException {
        return invokeAll((Collection<? extends Callable<T>>) work, timeout, unit);
    }

    /** As {@link #invokeAny(Collection)}, for a list of lambdas. With either, a resumed run gets the same winner. */
    default <T extends @Nullable Object> T invokeAny(List<? extends SerializableCallable<T>> work)
            throws InterruptedException, ExecutionException {
        return invokeAny((Collection<? extends Callable<T>>) work);
    }

    /** As {@link #invokeAny(Collection, long, TimeUnit)}, for a list of lambdas. */
    default <T extends @Nullable Object> T invokeAny(
            List<? extends SerializableCallable<T>> work, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return invokeAny((Collection<? extends Callable<T>>) work, timeout, unit);
    }

    /**
     * Refuses new work, and cancels this executor's unfinished tasks, as {@link Task#cancel cancel(true)} does.
     *
     * @return an empty list, because the work itself is not kept. Each task's future tells whether it was cancelled.
     */
    @Override
    List<Runnable> shutdownNow();
}
