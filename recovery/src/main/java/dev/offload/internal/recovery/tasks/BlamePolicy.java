package dev.offload.internal.recovery.tasks;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.ReadyTasks;
import dev.offload.internal.recovery.state.RunClock;
import java.util.function.Consumer;

/** Decides, when an attempt goes wrong, whether its task is to blame, and whether it runs again. */
public final class BlamePolicy {
    /** A task that needs residents or calls tasks may never be the only one that a rank has run. */
    public static final int MOST_EXCUSES = 3;

    private final TaskGraph graph;
    private final ReadyTasks ready;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    public BlamePolicy(TaskGraph graph, ReadyTasks ready, RunClock clock, Consumer<Effect> effects) {
        this.clock = clock;
        this.graph = graph;
        this.ready = ready;
        this.effects = effects;
    }

    /** Whether other tasks may have damaged the rank before this attempt, which then is not charged. */
    public static boolean excuse(Attempt attempt) {
        boolean excused = attempt.rank.attempts.everTaken() > 1 && attempt.task.excuses() < MOST_EXCUSES;
        if (excused) {
            attempt.task.onExcused();
        }
        return excused;
    }

    public void retryOrFail(Attempt attempt, Failure failure) {
        PendingTask task = attempt.task;
        if (task.retries() >= task.policy.retries()) {
            graph.fail(task, failure);
            return;
        }
        task.chargeRetry(attempt.rank.node);
        effects.accept(new OutcomeEffect.Retry(task.id, attempt.rank.id));
        ready.requeue(task);
    }

    /** Deals with all the attempts of a lost rank, and returns how many of their tasks run again. */
    public int onRankLost(Rank rank, String cause) {
        Attempt running = rank.knownToBeRunning();
        boolean inDoubt = running == null && !rank.isExact() && rank.isAtFault();
        int replayed = 0;
        for (Attempt attempt : rank.attempts) {
            if (attempt.task.isSettled()) {
                continue;
            }
            onAttemptLost(attempt, attempt == running && rank.isAtFault(), inDoubt, cause);
            replayed += attempt.task.isSettled() ? 0 : 1;
        }
        return replayed;
    }

    public void onAttemptLost(Attempt attempt, boolean toBlame, boolean inDoubt, String cause) {
        Rank rank = attempt.rank;
        if (attempt.hasTimedOut()) {
            retryOrFail(attempt, new Failure.TimedOut(rank.id, rank.node.name, attempt.task.policy.timeoutNanos()));
        } else if (toBlame) {
            charge(attempt, cause);
        } else {
            if (inDoubt) {
                attempt.task.markSuspect();
            }
            replayUncharged(attempt);
        }
    }

    public void replayUncharged(Attempt attempt) {
        if (attempt.isTaken() || !attempt.rank.isExact()) {
            attempt.count();
            effects.accept(new OutcomeEffect.Replay(attempt.task.id, attempt.rank.id, false));
        }
        ready.requeue(attempt.task);
    }

    private void charge(Attempt attempt, String cause) {
        PendingTask task = attempt.task;
        Rank rank = attempt.rank;
        int deaths = task.chargeDeath(rank.node, clock.nowNanos());
        if (deaths >= task.policy.maxRankDeaths()) {
            graph.fail(task, new Failure.EndedRanks(deaths, rank.id, rank.node.name, cause));
            return;
        }
        effects.accept(new OutcomeEffect.Replay(task.id, rank.id, true));
        ready.requeue(task);
    }
}
