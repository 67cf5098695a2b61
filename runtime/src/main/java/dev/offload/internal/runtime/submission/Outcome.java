package dev.offload.internal.runtime.submission;

import dev.offload.OffloadException;
import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.internal.runtime.pool.HostKilled;
import dev.offload.internal.store.disk.StoreException;

/** How a call ended. */
public sealed interface Outcome {
    /** A result; with the attempts and ranks left out, since a million of these may be held. */
    record Value(Payload bytes) implements Outcome {}

    /** A task's failure. Its dependants share the one instance. */
    final class Failed implements Outcome {
        public final long task;
        public final TaskFailure failure;
        /** Set under the lock of {@code UnseenFailures}. */
        public volatile boolean seen;

        public Failed(long task, TaskFailure failure) {
            this.task = task;
            this.failure = failure;
        }
    }

    record Cancelled(CallName task) implements Outcome {}

    /** The host stopped first. */
    record Stopped(Throwable cause) implements Outcome {
        public OffloadException toException() {
            if (cause instanceof HostKilled killed) {
                throw killed;
            }
            if (cause instanceof Refusal refusal) {
                return refusal;
            }
            boolean explainsItself = cause instanceof OffloadException || cause instanceof StoreException;
            return explainsItself
                    ? new OffloadException(String.valueOf(cause.getMessage()), cause.getCause())
                    : new OffloadException("the host failed: " + cause, cause);
        }
    }
}
