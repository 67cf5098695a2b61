package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.TaskHistory;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Backpressure;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.Submission;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The writers of residents that may have to run again, with their arguments. */
final class LineageCalls {
    private static final long MOST_BYTES = 256 << 20;

    /** Roughly what the objects of a call take. */
    private static final long OVERHEAD_BYTES = 1024;

    private static final String LOST = "was lost, and cannot be rebuilt, because ";

    private static final class Writer {
        final TaskState task;
        final Arguments arguments;
        long bytes;

        Writer(TaskState task, Arguments arguments) {
            this.task = task;
            this.arguments = arguments;
        }
    }

    private final Map<Long, Writer> byTask = new HashMap<>();
    private final TaskTable tasks;
    private final EventFeed feed;
    private final Backpressure backpressure;
    private final long limitBytes;
    private long bytes;

    LineageCalls(EffectContext context, EffectParts parts) {
        tasks = context.tasks();
        feed = context.feed();
        backpressure = parts.backpressure();
        limitBytes = Math.min(MOST_BYTES, parts.heapBytes() / 16);
    }

    void add(TaskState task, Arguments arguments) {
        byTask.put(task.call.id, new Writer(task, arguments));
    }

    /** For a writer or its rebuild. */
    void onEnded(TaskState task, Arguments arguments) {
        if (task.outcome instanceof Outcome.Value value) {
            onFinished(task.call, value.bytes());
        } else if (task.call.isRebuild()) {
            Payload reason = reasonOfLoss(requireNonNull(task.outcome)).pack();
            arguments.outputs().forEach(output -> feed.next(new DataEvent.Unrecoverable(output.id(), reason)));
        }
    }

    void forget(long task) {
        count(-requireNonNull(byTask.remove(task)).bytes);
    }

    Optional<TaskState> rebuildOf(long task) {
        return Optional.ofNullable(byTask.get(task)).map(writer -> {
            TaskHistory history = new TaskHistory(writer.task.lastAttempt++, 0, 0);
            return new TaskState(new Submission(
                    writer.task.call.asRebuild(), writer.arguments, Submission.Progress.of(history, false)));
        });
    }

    /** Until then, its arguments count in the callers' {@link Backpressure}. */
    private void onFinished(Call call, Payload result) {
        Writer writer = byTask.get(call.id);
        if (writer != null) {
            writer.bytes = OVERHEAD_BYTES + writer.arguments.plain().length() + result.length();
            for (Call input : writer.arguments.inputs()) {
                writer.bytes += tasks.outcomeOf(input) instanceof Outcome.Value value
                        ? value.bytes().length()
                        : 0;
            }
            count(writer.bytes);
        }
    }

    private void count(long change) {
        boolean wasFull = bytes > limitBytes;
        bytes += change;
        if (bytes > limitBytes != wasFull) {
            feed.next(new DataEvent.LineageFull(!wasFull));
        }
        // The stored copies that the limit forces have fallen behind.
        backpressure.setLineageOverBudget(bytes > 2 * limitBytes);
    }

    /** The rest of the sentence "the resident ...". A chain of rebuilds tells only of the first that failed. */
    private static Thrown reasonOfLoss(Outcome ofRebuild) {
        if (!(ofRebuild instanceof Outcome.Failed failed)) {
            return new Thrown(LOST + "a task that it came from was cancelled", "", "", "");
        }
        TaskFailure failure = failed.failure;
        int inner = failure.what().indexOf(LOST);
        return new Thrown(
                inner >= 0 ? failure.what().substring(inner) : LOST + failure.message(),
                failure.remoteClass(),
                failure.remoteMessage(),
                failure.remoteStack());
    }
}
