package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.Submission;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Journals calls and hands them to the coordinator, after any dormant calls that they need. */
final class Submissions {
    private static final long[] NO_INPUTS = {};

    private final TaskTable tasks;
    private final EventFeed feed;
    private final Commit commit;
    private final HeldSteps steps;
    private final TaskEndings endings;

    Submissions(EffectContext context, TaskEndings endings) {
        this.endings = endings;
        tasks = context.tasks();
        feed = context.feed();
        commit = context.commit();
        steps = context.steps();
    }

    /** For a call that has passed the callers' {@link Backpressure}. */
    void submitAdmitted(TaskState task) {
        task.admittedBytes = task.arguments().bytes();
        submit(task);
    }

    void submit(TaskState task) {
        List<Call> awaited = task.awaited();
        if (awaited.isEmpty()) {
            enter(task, NO_INPUTS);
            return;
        }
        if (awaited.stream().anyMatch(input -> input.completion.isDormant())) {
            wakeInputs(awaited).forEach(input -> enterAfter(input.awaited(), input));
        }
        enterAfter(awaited, task);
    }

    void demand(Call call) {
        Submission dormant = call.completion.wake();
        if (dormant != null) {
            submit(new TaskState(dormant));
        }
    }

    void cancel(Call call, boolean interrupt) {
        Submission dormant = call.completion.wake();
        if (dormant == null) {
            feed.on(new Event.Cancelled(call.id, interrupt));
        } else {
            TaskState task = new TaskState(dormant);
            tasks.add(task);
            endings.end(task, new Outcome.Cancelled(call.name));
        }
    }

    /** An input always has a lower id than its dependant, so the order of ids is one in which they can be entered. */
    private Collection<TaskState> wakeInputs(List<Call> awaited) {
        Map<Long, TaskState> byId = new TreeMap<>();
        for (Deque<Call> unvisited = new ArrayDeque<>(awaited); !unvisited.isEmpty(); ) {
            Submission dormant = unvisited.pop().completion.wake();
            if (dormant != null) {
                TaskState input = new TaskState(dormant);
                tasks.add(input);
                byId.put(input.call.id, input);
                unvisited.addAll(input.awaited());
            }
        }
        return byId.values();
    }

    private void enterAfter(List<Call> awaited, TaskState task) {
        long[] inputs = new long[awaited.size()];
        for (int i = 0; i < inputs.length; i++) {
            Outcome ofInput = tasks.outcomeOf(awaited.get(i));
            if (ofInput != null && !(ofInput instanceof Outcome.Value)) {
                register(task, NO_INPUTS);
                endings.drop(task, ofInput);
                return;
            }
            inputs[i] = awaited.get(i).id;
        }
        enter(task, inputs);
    }

    private void enter(TaskState task, long[] inputs) {
        register(task, inputs);
        feed.on(new Event.Submitted(task.call.id, inputs, task.call.options.policy(), task.history, task.needs()));
    }

    private void register(TaskState task, long[] inputs) {
        Call call = task.call;
        tasks.add(task);
        commit.nameMethodOf(call);
        // A call's record is never held, because a resumed run matches equal calls in the order of their records.
        Step step = call.isRebuild() ? steps.about(task, null) : commit;
        if (task.stale) {
            step.write(new Entry.Voided(call.id));
        }
        step.write(
                call.isRebuild()
                        ? new Entry.Rebuilding(-call.id)
                        : new Entry.Called(
                                call.id,
                                call.key,
                                call.method.number,
                                call.options.label(),
                                task.parent == null ? 0 : Math.abs(task.parent.call.id)));
        if (inputs.length > 0) {
            JournalWriter.recordsOfInputs(call.id, inputs).forEach(step::write);
        }
    }
}
