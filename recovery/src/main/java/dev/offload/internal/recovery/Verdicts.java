package dev.offload.internal.recovery;

import java.util.function.Consumer;

/** Decides, when an attempt goes wrong, whether its task is to blame, and whether it runs again. */
final class Verdicts {
    private final TaskGraph graph;
    private final Placement placement;
    private final Consumer<Effect> effects;

    Verdicts(TaskGraph graph, Placement placement, Consumer<Effect> effects) {
        this.graph = graph;
        this.placement = placement;
        this.effects = effects;
    }

    void retryOrFail(Attempt attempt, Failure failure) {
        TaskNode task = attempt.task;
        if (task.retries >= task.policy.retries()) {
            graph.fail(task, failure);
            return;
        }
        task.retries++;
        task.troubleOn = attempt.rank.node;
        effects.accept(new OutcomeEffect.Retry(task.id, attempt.rank.id));
        placement.requeue(task);
    }

    /** Deals with all that a lost rank held, and returns how many of those tasks run again. */
    int onRankLost(Rank rank, String cause) {
        Attempt running = rank.knownToBeRunning();
        boolean inDoubt = running == null && !rank.exact && rank.atFault;
        int replayed = rank.stopped && rank.heldTask != null && !rank.heldTask.settled ? 1 : 0;
        for (Attempt attempt : rank.held) {
            if (attempt.task.settled) {
                continue;
            }
            onAttemptLost(attempt, attempt == running && rank.atFault, inDoubt, cause);
            replayed += attempt.task.settled ? 0 : 1;
        }
        return replayed;
    }

    void onAttemptLost(Attempt attempt, boolean toBlame, boolean inDoubt, String cause) {
        Rank rank = attempt.rank;
        if (attempt.timedOut) {
            retryOrFail(attempt, new Failure.TimedOut(rank.id, rank.node.name, attempt.task.policy.timeoutNanos()));
        } else if (toBlame) {
            charge(attempt, cause);
        } else {
            replayUncharged(attempt, inDoubt);
        }
    }

    private void charge(Attempt attempt, String cause) {
        TaskNode task = attempt.task;
        Rank rank = attempt.rank;
        if (++task.deathsSinceSave >= task.policy.maxRankDeaths()) {
            graph.fail(task, new Failure.EndedRanks(task.deathsSinceSave, rank.id, rank.node.name, cause));
            return;
        }
        task.troubleOn = rank.node;
        task.suspect = true;
        effects.accept(new OutcomeEffect.Replay(task.id, rank.id, true));
        placement.requeue(task);
    }

    void replayUncharged(Attempt attempt, boolean inDoubt) {
        attempt.task.suspect |= inDoubt;
        if (attempt.taken || !attempt.rank.exact) {
            attempt.count();
            effects.accept(new OutcomeEffect.Replay(attempt.task.id, attempt.rank.id, false));
        }
        placement.requeue(attempt.task);
    }
}
