package dev.offload.internal.runtime.submission;

import dev.offload.OffloadException;
import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.pool.HostKilled;
import dev.offload.internal.store.disk.JournalException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** How a call ended. */
public sealed interface Outcome {
    /** The result. Any other outcome is thrown, in the form in which the program gets it from this call. */
    Payload resultFor(Call call);

    /**
     * A result; with the ranks left out, since a million of these may be held.
     *
     * @param bytes all that is not {@code large}
     */
    record Value(Payload bytes, int attempts, @Nullable LargeResult large) implements Outcome {
        @Override
        public Payload resultFor(Call call) {
            return bytes;
        }
    }

    /** A task's failure. Its dependants share the one instance. */
    final class Failed implements Outcome {
        public final long task;
        public final TaskFailure failure;

        /** Set under the lock of {@link UnseenFailures}. */
        volatile boolean seen;

        public Failed(long task, TaskFailure failure) {
            this.task = task;
            this.failure = failure;
        }

        /** Whether the program has been told of it. */
        public boolean isSeen() {
            return seen;
        }

        @Override
        public Payload resultFor(Call call) {
            throw failure.toException(task == call.id ? "" : "task " + call.name + " did not run, because ");
        }
    }

    record Cancelled(CallName task) implements Outcome {
        @Override
        public Payload resultFor(Call call) {
            throw new CancellationException("task " + task + " was cancelled");
        }
    }

    /** The host stopped first. */
    record Stopped(Throwable cause) implements Outcome {
        @Override
        public Payload resultFor(Call call) {
            throw toException();
        }

        public OffloadException toException() {
            if (cause instanceof HostKilled killed) {
                throw killed;
            }
            if (cause instanceof Refusal refusal) {
                return refusal;
            }
            boolean explainsItself = cause instanceof OffloadException || cause instanceof JournalException;
            return explainsItself
                    ? new OffloadException(String.valueOf(cause.getMessage()), cause.getCause())
                    : new OffloadException("the host failed: " + cause, cause);
        }
    }
}
