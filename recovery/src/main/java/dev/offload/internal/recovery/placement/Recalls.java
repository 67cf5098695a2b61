package dev.offload.internal.recovery.placement;

import dev.offload.internal.recovery.AttemptEffect;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.data.Residents;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.AvailableRanks;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.ReadyTasks;
import dev.offload.internal.recovery.state.RunClock;
import java.util.List;
import java.util.function.Consumer;

/** Asks a rank to give back the attempts that it has not begun, so that other ranks can run them. */
public final class Recalls {
    /** A rank that is this slow to finish anything is worth the cost of a recall. */
    public static final long STALL_NANOS = 2_000_000;

    private final ReadyTasks ready;
    private final AvailableRanks available;
    private final FailureAvoidance avoidance;
    private final Residents residents;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    public Recalls(
            ReadyTasks ready,
            AvailableRanks available,
            FailureAvoidance avoidance,
            Residents residents,
            RunClock clock,
            Consumer<Effect> effects) {
        this.ready = ready;
        this.available = available;
        this.avoidance = avoidance;
        this.residents = residents;
        this.clock = clock;
        this.effects = effects;
    }

    public void recall(Rank rank) {
        if (rank.attempts.hasUnrecalled()) {
            effects.accept(new AttemptEffect.Recall(rank.id, rank.attempts.markRecalled()));
        }
    }

    /** Whether an idle rank could take over work that is queued on this one. */
    public boolean couldHelp(Rank rank) {
        if (rank.attempts.size() < 2 || !rank.attempts.hasUnrecalled()) {
            return false;
        }
        Attempt last = rank.attempts.last();
        return !last.isTaken()
                && !last.task.usesResidents()
                && available.idle.find(0, avoidance.ranksFor(last.task)) != null;
    }

    public void recallIfStalled(Rank rank) {
        if (clock.nowNanos() - rank.attempts.progressAtNanos() >= STALL_NANOS && couldHelp(rank)) {
            recall(rank);
        }
    }

    public void onRecalled(Rank rank, long after, long upTo) {
        List<Attempt> recalled = rank.removeAttempts(after, upTo, clock.nowNanos());
        recalled.forEach(attempt -> ready.requeue(attempt.task));
        recalled.forEach(attempt -> residents.onAttemptOver(attempt, false));
    }
}
