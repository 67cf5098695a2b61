package dev.offload.internal.recovery;

import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides whether an exception is the fault of a rank and not of its task, and has such a rank replaced. */
final class RankBlame {
    /** A task that needs residents or calls tasks may never be the only one that a rank has run. */
    static final int MOST_EXCUSES = 3;

    private static final String FAILS_ALONE = "tasks that fail there succeed elsewhere";

    private final UnfitRanks unfit;
    private final Nodes nodes;
    private final OwnErrors ownErrors;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    RankBlame(UnfitRanks unfit, Nodes nodes, RunClock clock, Consumer<Effect> effects) {
        this.unfit = unfit;
        this.nodes = nodes;
        this.clock = clock;
        this.effects = effects;
        ownErrors = new OwnErrors(clock);
    }

    /** Whether other tasks may have spoiled the rank for this attempt, which then is not charged. */
    static boolean excuse(Attempt attempt) {
        boolean excused = attempt.rank.attemptsTaken > 1 && attempt.task.excuses < MOST_EXCUSES;
        attempt.task.excuses += excused ? 1 : 0;
        return excused;
    }

    /** Returns whether the attempt is excused. */
    boolean onThrew(Attempt attempt, @Nullable LastingError error) {
        Rank rank = attempt.rank;
        TaskNode task = attempt.task;
        boolean counts = !task.settled && task.missingInputs == 0;
        if (error == null) {
            return counts && rank.unfitBecause != null && excuse(attempt);
        }
        boolean excused = counts && judge(attempt, error);
        if (counts && ownErrors.contains(error.signature()) && rank.unfitBecause == null) {
            effects.accept(new AttemptEffect.Tell(rank.id, AttemptEffect.Instruction.GO_ON, attempt.id, 0));
        } else {
            rank.stopped = true;
            rank.atFault = false;
            unfit.add(rank, "replaced after " + error.name());
            if (counts) {
                unfit.holdForReplacement(rank, task);
            }
        }
        return excused;
    }

    /** Call before the task is tried again. */
    void onCharged(Attempt attempt) {
        Rank rank = attempt.rank;
        nodes.onTaskThrew(rank.node);
        if (!rank.stopped && attempt.task.noteThrewOn(rank, clock.nowNanos())) {
            rank.record.onFailed();
        }
    }

    /** The rank's JVM had no memory left even to say so. */
    void onDiedOfMemory(Rank rank) {
        Attempt running = rank.knownToBeRunning();
        if (running != null && rank.atFault && !running.task.settled && excuse(running)) {
            rank.atFault = false;
            if (rank.gang == null) {
                unfit.holdForReplacement(rank, running.task);
            }
        }
    }

    void onSucceeded(TaskNode task, Rank rank) {
        rank.record.onSucceeded();
        rank.node.failuresInARow = 0;
        if (task.lastingError != null) {
            ownErrors.onCured(task.lastingError.signature());
        }
        if (!task.threwOn.isEmpty()) {
            rank.record.onFinishedRetry();
            task.threwOn.stream().filter(other -> other != rank).forEach(other -> strike(other, rank.node));
        } else if (task.troubleOn != null && task.troubleOn != rank.node && task.retries > 0) {
            nodes.strike(task.troubleOn, FAILS_ALONE);
        }
    }

    private boolean judge(Attempt attempt, LastingError error) {
        String signature = error.signature();
        LastingError last = attempt.task.lastingError;
        // The error that was excused may have been another sign of this one.
        String earlier = last != null && last.ofInitializer() && error.ofInitializer() ? last.signature() : null;
        attempt.task.lastingError = error;
        if (ownErrors.contains(signature) && (earlier == null || ownErrors.contains(earlier))) {
            return false;
        }
        if (!ownErrors.contains(signature) && excuse(attempt)) {
            return true;
        }
        ownErrors.onNotCured(signature);
        if (!Objects.equals(earlier, signature) && attempt.rank.attemptsTaken == 1) {
            ownErrors.onNotCured(earlier);
        }
        return false;
    }

    /** A rank counts against its node once, unless a new one there has made no difference. */
    private void strike(Rank rank, Node finishedOn) {
        boolean tooOften = rank.state == Rank.State.READY && rank.unfitBecause == null && rank.record.strike();
        if (tooOften) {
            rank.keptFailing = true;
            unfit.add(rank, "replaced, because " + FAILS_ALONE);
            if (!rank.record.repeatsPredecessor) {
                nodes.forgiveFailures(rank.node);
            }
        }
        if ((tooOften || rank.record.repeatsPredecessor) && rank.node != finishedOn) {
            nodes.strike(rank.node, FAILS_ALONE);
        }
    }
}
