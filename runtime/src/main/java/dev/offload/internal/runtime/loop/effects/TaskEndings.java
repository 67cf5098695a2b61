package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.protocol.ChildOutcome;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Backpressure;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.LargeResult;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.UnseenFailures;
import java.util.ArrayList;
import java.util.List;

/** Ends a task, and lets its caller see the outcome once that is in the journal: the program, or the task's parent. */
final class TaskEndings {
    private final EffectContext context;
    private final HeldSteps steps;
    private final ValueParts values;
    private final Backpressure backpressure;
    private final UnseenFailures unseenFailures;
    private long publishedTasks;
    private long publishedBytes;

    TaskEndings(EffectContext context, EffectParts parts, ValueParts values) {
        this.context = context;
        this.values = values;
        steps = context.steps();
        backpressure = parts.backpressure();
        unseenFailures = parts.unseenFailures();
    }

    /** For a task whose outcome has its record already. */
    void end(TaskState task, Outcome outcome) {
        Step step = steps.about(task, null);
        Arguments arguments = task.arguments();
        task.settle(outcome);
        values.saves().onEnded(task, /* resumable= */ false);
        if (task.call.isRebuild() && !(outcome instanceof Outcome.Value)) {
            values.lineage().onRebuildFailed(task, arguments, outcome);
        }
        if (task.children != null) {
            cancelUnfinished(task.children);
            task.children.heldValues.forEach(values.stores()::release);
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
        values.saves().onEnded(task, /* resumable= */ true);
        end(task, outcome);
    }

    /** Does nothing unless the parent's running attempt has made this call. */
    void tellParent(TaskState child, ChildCalls ofParent) {
        tellParent(child, requireNonNull(child.outcome), ofParent);
    }

    void tellParent(TaskState child, Outcome ended, ChildCalls ofParent) {
        RankId rank = ofParent.rank();
        if (rank == null || child.numberInParent < 0) {
            return;
        }
        ChildOutcome outcome = ended instanceof Outcome.Failed failed
                ? new ChildOutcome(
                        child.numberInParent,
                        false,
                        failed.task,
                        failed.task == child.call.id,
                        failed.failure,
                        List.of())
                : new ChildOutcome(
                        child.numberInParent, ended instanceof Outcome.Cancelled, 0, false, null, largeOf(ended));
        RankRequest answer = new RankRequest.ChildEnded(
                ofParent.attempt(),
                context.codec().encode(outcome),
                ended instanceof Outcome.Value value ? value.bytes() : Payload.EMPTY);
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

    private List<ChildOutcome.Large> largeOf(Outcome outcome) {
        if (!(outcome instanceof Outcome.Value value) || value.large() == null) {
            return List.of();
        }
        List<ChildOutcome.Large> large = new ArrayList<>();
        for (LargeResult.Part part : value.large().parts()) {
            LocatedValue stored = values.stores().locate(part.value);
            large.add(new ChildOutcome.Large(
                    part.member,
                    stored == null ? new byte[0] : Texts.unpack(stored.pack()).array()));
        }
        return large;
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
