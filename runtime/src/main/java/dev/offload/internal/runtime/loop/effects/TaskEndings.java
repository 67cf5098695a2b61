package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.protocol.ChildOutcome;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Backpressure;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.UnseenFailures;

/** Ends a task, and lets its caller see the outcome once that is in the journal: the program, or the task's parent. */
final class TaskEndings {
    private final EffectContext context;
    private final HeldSteps steps;
    private final LineageCalls lineage;
    private final Backpressure backpressure;
    private final UnseenFailures unseenFailures;
    private long publishedTasks;
    private long publishedBytes;

    TaskEndings(EffectContext context, EffectParts parts, LineageCalls lineage) {
        this.context = context;
        this.lineage = lineage;
        steps = context.steps();
        backpressure = parts.backpressure();
        unseenFailures = parts.unseenFailures();
    }

    /** For a task whose outcome has its record already. */
    void end(TaskState task, Outcome outcome) {
        Step step = steps.about(task, null);
        Arguments arguments = task.arguments();
        task.settle(outcome);
        if (arguments.writes()) {
            lineage.onEnded(task, arguments);
        }
        if (task.children != null) {
            cancelUnfinished(task.children);
            task.children = null;
        }
        step.then(() -> publish(task, outcome));
        if (task.parent != null && task.parent.children != null) {
            tellParent(task, task.parent.children);
        }
    }

    /** For a task that was cancelled, or whose input failed. */
    void drop(TaskState task, Outcome outcome) {
        Step step = steps.about(task, null);
        step.write(new Entry.Dropped(task.call.id));
        // A resumed run may still want its save, so that is not to be discarded.
        step.then(() -> task.savedAs = null);
        end(task, outcome);
    }

    /** Does nothing unless the parent's running attempt has made this call. */
    void tellParent(TaskState child, ChildCalls ofParent) {
        RankId rank = ofParent.rank();
        if (rank == null || child.numberInParent < 0) {
            return;
        }
        ChildOutcome outcome = child.outcome instanceof Outcome.Failed failed
                ? new ChildOutcome(
                        child.numberInParent, false, failed.task, failed.task == child.call.id, failed.failure)
                : new ChildOutcome(child.numberInParent, child.outcome instanceof Outcome.Cancelled, 0, false, null);
        RankRequest answer = new RankRequest.ChildEnded(
                ofParent.attempt(),
                context.codec().encode(outcome),
                child.outcome instanceof Outcome.Value value ? value.bytes() : Payload.EMPTY);
        steps.about(child, rank).then(() -> context.ranks().send(rank, answer));
    }

    /** Once a cycle, and not for each task, because the callers contend for those counts. */
    void releaseRoom() {
        if (publishedTasks > 0) {
            backpressure.release(publishedTasks, publishedBytes);
            publishedTasks = 0;
            publishedBytes = 0;
        }
    }

    private void cancelUnfinished(ChildCalls children) {
        EventFeed feed = context.feed();
        feed.later(() -> children.unfinished().forEach(child -> feed.on(new Event.Cancelled(child.call.id, false))));
    }

    private void publish(TaskState task, Outcome outcome) {
        Call call = task.call;
        if (task.savedAs != null) {
            context.commit().discard(task.savedAs);
            task.savedAs = null;
        }
        if (outcome instanceof Outcome.Failed failed
                && failed.task == call.id
                && !call.isRebuild()
                && task.parent == null) {
            unseenFailures.add(failed);
        }
        if (task.admittedBytes >= 0) {
            publishedTasks++;
            publishedBytes += task.admittedBytes;
        }
        context.tasks().remove(task);
        call.completion.complete(outcome);
    }
}
