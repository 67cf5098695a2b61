package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.NEVER;

import dev.offload.internal.recovery.AttemptEffect;

/** What really became of a dispatch, whatever the host believes. */
final class SimulatedAttempt {
    final AttemptEffect.Dispatch dispatch;
    final SimulatedTask task;
    SimulatedTask.Progress progress;
    boolean awaitsSave;
    boolean stopped;

    /** The end of its timeout, or of its grace period. */
    private long dueAtNanos = NEVER;

    private long verdictArrivedAtNanos = NEVER;

    SimulatedAttempt(AttemptEffect.Dispatch dispatch, SimulatedTask task, SimulatedTask.Progress progress) {
        this.dispatch = dispatch;
        this.task = task;
        this.progress = progress;
    }

    long id() {
        return dispatch.attempt();
    }

    boolean isInLastStep() {
        return progress.stepsDone() == task.steps() - 1;
    }

    SimulatedTask.Vice viceOfStep() {
        return isInLastStep() ? task.viceIn(dispatch.number()) : SimulatedTask.Vice.NONE;
    }

    void dueBy(long nanos) {
        dueAtNanos = Math.min(dueAtNanos, nanos);
    }

    void onVerdictArrived(long nowNanos) {
        verdictArrivedAtNanos = nowNanos;
    }

    boolean isOverdue(long nowNanos) {
        return Math.min(nowNanos, verdictArrivedAtNanos) >= dueAtNanos;
    }
}
