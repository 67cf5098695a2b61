package dev.offload.internal.recovery.coordinator;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.gang.Gangs;
import dev.offload.internal.recovery.placement.Recalls;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.RunClock;
import dev.offload.internal.recovery.tasks.TaskGraph;
import java.util.function.Consumer;

/** Fails a cancelled task at once, and gives its attempt a grace period in which to stop. */
final class Cancellations {
    private final TaskGraph graph;
    private final Recalls recalls;
    private final Gangs gangs;
    private final long graceNanos;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    Cancellations(
            TaskGraph graph, Recalls recalls, Gangs gangs, long graceNanos, RunClock clock, Consumer<Effect> effects) {
        this.graph = graph;
        this.recalls = recalls;
        this.gangs = gangs;
        this.graceNanos = graceNanos;
        this.clock = clock;
        this.effects = effects;
    }

    void cancel(long taskId, boolean interrupt) {
        PendingTask task = graph.find(taskId);
        if (task == null) {
            return;
        }
        if (task.isGang()) {
            gangs.cancel(task);
        }
        Attempt attempt = task.isGang() ? null : task.attempt();
        if (attempt != null && attempt.rank.isLive()) {
            stop(attempt, interrupt);
        }
        // Only now, so that the rank is told before the program is.
        graph.fail(task, new Failure.Cancelled());
        if (attempt != null) {
            startGraceIfDue(attempt);
        }
    }

    void startGraceIfDue(Attempt attempt) {
        if (attempt.isTaken() && attempt.task.isSettled()) {
            attempt.endBy(clock.nowNanos() + graceNanos);
        }
    }

    /** A cancelled parent could not stop while another attempt had its thread, so its grace begins anew. */
    void onThreadFreed(Rank rank) {
        Attempt parent = rank.attempts.current();
        if (parent != null && parent.isWaiting() && parent.task.isSettled()) {
            parent.moveDeadlineTo(clock.nowNanos() + graceNanos);
        }
    }

    private void stop(Attempt attempt, boolean interrupt) {
        Rank rank = attempt.rank;
        if (!attempt.isTaken()) {
            recalls.recall(rank);
        }
        effects.accept(new AttemptEffect.Stop(rank.id, attempt.id, interrupt));
        // Its code may finish all the same, and then the rank would go on with a writer that is pipelined behind it.
        for (Attempt queued : rank.attempts) {
            if (queued.task.missingInputs() > 0 && queued.id > attempt.id) {
                recalls.recall(rank);
                effects.accept(new AttemptEffect.Stop(rank.id, queued.id, interrupt));
            }
        }
    }
}
