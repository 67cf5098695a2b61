package dev.offload.internal.runtime.executor;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadExecutor;
import dev.offload.OffloadRuntime;
import dev.offload.internal.runtime.call.ArgumentSummary;
import dev.offload.spi.TaskMethod;
import java.io.Serializable;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * What an executor was given, as the call of a task.
 *
 * @param arguments a captured value that tells calls apart in messages, the work, and a runnable's result
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Work(TaskMethod method, @Nullable Object[] arguments) {

    public static Work of(Callable<?> work) {
        WorkClass type = classOf(work);
        return new Work(type.asCallable, new @Nullable Object[] {telltaleOf(type, work), work});
    }

    public static Work of(Runnable work, @Nullable Object result) {
        WorkClass type = classOf(work);
        return new Work(type.asRunnable, new @Nullable Object[] {telltaleOf(type, work), work, result});
    }

    private static @Nullable Object telltaleOf(WorkClass type, Object work) {
        Object telltale = null;
        for (Object captured : type.capturesOf(work)) {
            if (captured instanceof OffloadExecutor || captured instanceof OffloadRuntime) {
                throw new IllegalArgumentException("task " + type.asCallable.name()
                        + " captures its runtime or executor, which stays on the host. To call tasks from a task, make"
                        + " it an @Offload method with a TaskContext.");
            }
            if (telltale == null && ArgumentSummary.isWhole(captured)) {
                telltale = captured;
            }
        }
        return telltale;
    }

    private static WorkClass classOf(Object work) {
        Class<?> type = requireNonNull(work, "work").getClass();
        if (work instanceof Future) {
            throw new IllegalArgumentException("a " + type.getName()
                    + " cannot run on a rank, where only a copy of that future would complete. In place of"
                    + " CompletableFuture's async methods use submit(...).toCompletableFuture(), and in place of an"
                    + " ExecutorCompletionService use runtime.asCompleted.");
        }
        if (type.isHidden() && !(work instanceof Serializable)) {
            throw new IllegalArgumentException(
                    "a lambda of " + type.getNestHost().getName()
                            + " cannot go to a rank, because it was not compiled as serializable. Declare the executor"
                            + " as var or OffloadExecutor, not ExecutorService, and a variable or list that holds the"
                            + " lambda with OffloadExecutor.SerializableCallable or SerializableRunnable, not Callable"
                            + " or Runnable.");
        }
        return WorkClass.of(work);
    }
}
