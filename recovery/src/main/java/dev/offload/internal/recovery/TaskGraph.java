package dev.offload.internal.recovery;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tasks that have not completed, and what they wait for. A task that settles is forgotten. */
final class TaskGraph {
    private final Map<Long, TaskNode> tasks = new HashMap<>();
    private final Placement placement;
    private final Residents residents;
    private final Consumer<Effect> effects;

    TaskGraph(Placement placement, Residents residents, Consumer<Effect> effects) {
        this.residents = residents;
        this.placement = placement;
        this.effects = effects;
    }

    @Nullable
    TaskNode find(long id) {
        return tasks.get(id);
    }

    void add(Event.Submitted submitted) {
        TaskNode parent = submitted.needs().parent() == 0
                ? null
                : tasks.get(submitted.needs().parent());
        TaskNode task =
                new TaskNode(submitted.task(), submitted.policy(), submitted.history(), submitted.needs(), parent);
        if (parent != null) {
            parent.unfinishedChildren++;
        }
        if (task.usesResidents()) {
            residents.onSubmitted(task);
        }
        for (long inputId : submitted.inputs()) {
            TaskNode input = tasks.get(inputId);
            if (input != null) {
                input.addDependant(task);
            }
        }
        tasks.put(task.id, task);
        if (task.missingInputs == 0) {
            placement.enqueue(task);
        } else {
            placement.noteAsFollower(task);
        }
    }

    void complete(TaskNode task, long elapsedNanos, OutcomeEffect outcome) {
        settle(task, outcome);
        if (task.usesResidents()) {
            residents.onSettled(task, true, elapsedNanos);
        }
        for (TaskNode dependant : task.dependants) {
            if (--dependant.missingInputs == 0) {
                placement.enqueue(dependant);
            }
        }
    }

    /** Fails the task and all that depend on it, without recursion: a chain may be very long. */
    void fail(TaskNode task, Failure failure) {
        settleAsFailed(task, failure);
        Deque<TaskNode> failed = new ArrayDeque<>(List.of(task));
        while (!failed.isEmpty()) {
            TaskNode input = failed.remove();
            for (TaskNode dependant : input.dependants) {
                if (!dependant.settled) {
                    settleAsFailed(dependant, new Failure.InputFailed(input.id));
                    failed.add(dependant);
                }
            }
        }
    }

    private void settleAsFailed(TaskNode task, Failure failure) {
        settle(task, new OutcomeEffect.Fail(task.id, failure, task.attempts, task.ranksTried()));
        if (task.usesResidents()) {
            residents.onSettled(task, false, 0);
        }
    }

    private void settle(TaskNode task, Effect outcome) {
        task.settled = true;
        tasks.remove(task.id);
        effects.accept(outcome);
        TaskNode parent = task.parent;
        if (parent != null && --parent.unfinishedChildren == 0 && parent.awaitsChildren) {
            parent.awaitsChildren = false;
            placement.enqueue(parent);
        }
    }
}
