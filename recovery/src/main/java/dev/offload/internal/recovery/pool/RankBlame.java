package dev.offload.internal.recovery.pool;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.LastingError;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.Node;
import dev.offload.internal.recovery.state.PendingTask;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.RunClock;
import dev.offload.internal.recovery.tasks.BlamePolicy;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides whether an exception is the fault of a rank and not of its task, and has such a rank replaced. */
public final class RankBlame {
    private static final String FAILS_ALONE = "tasks that fail there succeed elsewhere";

    private final UnfitRanks unfit;
    private final Nodes nodes;
    private final OwnErrors ownErrors;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    public RankBlame(UnfitRanks unfit, Nodes nodes, RunClock clock, Consumer<Effect> effects) {
        this.unfit = unfit;
        this.nodes = nodes;
        this.clock = clock;
        this.effects = effects;
        ownErrors = new OwnErrors(clock);
    }

    /** Returns whether the attempt is excused. */
    public boolean onThrew(Attempt attempt, @Nullable LastingError error) {
        Rank rank = attempt.rank;
        PendingTask task = attempt.task;
        boolean counts = !task.isSettled() && task.missingInputs() == 0;
        if (error == null) {
            return counts && rank.stage() == Rank.Stage.UNFIT && BlamePolicy.excuse(attempt);
        }
        boolean excused = counts && judge(attempt, error);
        if (counts && ownErrors.contains(error.signature()) && rank.stage() == Rank.Stage.READY) {
            effects.accept(new AttemptEffect.Tell(rank.id, AttemptEffect.Instruction.GO_ON, attempt.id, 0));
        } else {
            rank.record.onStoppedByError();
            rank.markBlameless();
            unfit.add(rank, "replaced after " + error.name());
            if (counts) {
                unfit.awaitReplacement(rank, task);
            }
        }
        return excused;
    }

    /** Call before the task is tried again. */
    public void onCharged(Attempt attempt) {
        Rank rank = attempt.rank;
        nodes.onTaskThrew(rank.node);
        if (!rank.record.isStoppedByError() && attempt.task.onThrewOn(rank, clock.nowNanos())) {
            rank.record.onFailed();
        }
    }

    /** The rank's JVM had no memory left even to say so. */
    public void onDiedOfMemory(Rank rank) {
        Attempt running = rank.knownToBeRunning();
        if (running != null && rank.isAtFault() && !running.task.isSettled() && BlamePolicy.excuse(running)) {
            rank.markBlameless();
            if (!rank.isMember()) {
                unfit.awaitReplacement(rank, running.task);
            }
        }
    }

    public void onSucceeded(PendingTask task, Rank rank) {
        rank.record.onSucceeded();
        rank.node.forgetFailures();
        LastingError error = task.lastingError();
        if (error != null) {
            ownErrors.onCured(error.signature());
        }
        Node troubled = task.troubleOn();
        if (!task.threwOn().isEmpty()) {
            rank.record.onFinishedRetry();
            task.threwOn().stream().filter(other -> other != rank).forEach(other -> strike(other, rank.node));
        } else if (troubled != null && troubled != rank.node && task.retries() > 0) {
            nodes.strike(troubled, FAILS_ALONE);
        }
    }

    private boolean judge(Attempt attempt, LastingError error) {
        String signature = error.signature();
        LastingError last = attempt.task.lastingError();
        // The error that was excused may have been another sign of this one.
        String earlier = last != null && last.ofInitializer() && error.ofInitializer() ? last.signature() : null;
        attempt.task.onLastingError(error);
        if (ownErrors.contains(signature) && (earlier == null || ownErrors.contains(earlier))) {
            return false;
        }
        if (!ownErrors.contains(signature) && BlamePolicy.excuse(attempt)) {
            return true;
        }
        ownErrors.onNotCured(signature);
        if (!Objects.equals(earlier, signature) && attempt.rank.attempts.everTaken() == 1) {
            ownErrors.onNotCured(earlier);
        }
        return false;
    }

    /** A rank counts against its node once, unless a new one there has made no difference. */
    private void strike(Rank rank, Node finishedOn) {
        boolean tooOften = rank.stage() == Rank.Stage.READY && rank.record.strike();
        if (tooOften) {

            unfit.add(rank, "replaced, because " + FAILS_ALONE);
            if (!rank.record.repeatsPredecessor()) {
                nodes.forgiveFailures(rank.node);
            }
        }
        if ((tooOften || rank.record.repeatsPredecessor()) && rank.node != finishedOn) {
            nodes.strike(rank.node, FAILS_ALONE);
        }
    }
}
