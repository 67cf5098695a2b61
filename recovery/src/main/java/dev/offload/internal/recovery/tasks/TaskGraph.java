package dev.offload.internal.recovery.tasks;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.recovery.data.Residents;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.ReadyTasks;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The tasks that have not completed, and what they wait for. A task that settles is forgotten. */
public final class TaskGraph {
    private final Map<Long, PendingTask> tasks = new HashMap<>();
    private final ReadyTasks ready;
    private final Residents residents;
    private final Consumer<Effect> effects;

    public TaskGraph(ReadyTasks ready, Residents residents, Consumer<Effect> effects) {
        this.ready = ready;
        this.residents = residents;
        this.effects = effects;
    }

    public @Nullable PendingTask find(long id) {
        return tasks.get(id);
    }

    public void add(Event.Submitted submitted) {
        long parent = submitted.needs().parent();
        PendingTask task = new PendingTask(submitted, parent == 0 ? null : tasks.get(parent));
        if (task.usesResidents()) {
            residents.onSubmitted(task);
        }
        for (long inputId : submitted.inputs()) {
            PendingTask input = tasks.get(inputId);
            if (input != null) {
                input.addDependant(task);
            }
        }
        tasks.put(task.id, task);
        if (task.missingInputs() == 0) {
            ready.add(task);
        } else {
            ready.considerPipelining(task);
        }
    }

    public void complete(PendingTask task, RankId rank, long elapsedNanos, Result result) {
        settle(task, new OutcomeEffect.Complete(task.id, rank, elapsedNanos, result));
        onCompleted(task, elapsedNanos);
    }

    public void completeGang(PendingTask task, RankId firstMember, long elapsedNanos, List<Result> results) {
        settle(task, new OutcomeEffect.CompleteGang(task.id, firstMember, elapsedNanos, results));
        onCompleted(task, elapsedNanos);
    }

    /** Fails the task and all that depend on it, without recursion: a chain may be very long. */
    public void fail(PendingTask task, Failure failure) {
        settleAsFailed(task, failure);
        Deque<PendingTask> failed = new ArrayDeque<>(List.of(task));
        while (!failed.isEmpty()) {
            PendingTask input = failed.remove();
            for (PendingTask dependant : input.dependants()) {
                if (!dependant.isSettled()) {
                    settleAsFailed(dependant, new Failure.InputFailed(input.id));
                    failed.add(dependant);
                }
            }
        }
    }

    private void onCompleted(PendingTask task, long elapsedNanos) {
        if (task.usesResidents()) {
            residents.onSettled(task, true, elapsedNanos);
        }
        for (PendingTask dependant : task.dependants()) {
            if (dependant.onInputCompleted()) {
                ready.add(dependant);
            }
        }
    }

    private void settleAsFailed(PendingTask task, Failure failure) {
        settle(task, new OutcomeEffect.Fail(task.id, failure, task.attempts(), task.ranksTried()));
        if (task.usesResidents()) {
            residents.onSettled(task, false, 0);
        }
    }

    private void settle(PendingTask task, OutcomeEffect outcome) {
        task.settle();
        tasks.remove(task.id);
        effects.accept(outcome);
        if (task.parent != null && task.parent.onChildSettled()) {
            ready.add(task.parent);
        }
    }
}
