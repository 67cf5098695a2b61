package dev.offload.internal.recovery.coordinator;

import static java.util.Objects.requireNonNullElse;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.data.Values;
import dev.offload.internal.recovery.data.YoungDalyInterval;
import dev.offload.internal.recovery.gang.GangReports;
import dev.offload.internal.recovery.gang.Gangs;
import dev.offload.internal.recovery.placement.Placement;
import dev.offload.internal.recovery.pool.RankBlame;
import dev.offload.internal.recovery.pool.RankPool;
import dev.offload.internal.recovery.pool.UnfitRanks;
import dev.offload.internal.recovery.reservation.Allocator;
import dev.offload.internal.recovery.reservation.ShapedRanks;
import dev.offload.internal.recovery.reservation.SpanningCommands;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.tasks.BlamePolicy;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What follows when a rank joins or ends: for its gang, its residents, its tasks and the pool. */
final class RankChanges {
    private final RankPool pool;
    private final UnfitRanks unfit;
    private final RankBlame rankBlame;
    private final BlamePolicy blamePolicy;
    private final Placement placement;
    private final Values values;
    private final YoungDalyInterval interval;
    private final Gangs gangs;
    private final GangReports gangReports;
    private final Allocator allocator;
    private final ShapedRanks shaped;
    private final SpanningCommands spanning;
    private final DispatchOrder dispatchOrder;
    private final Consumer<Effect> effects;

    RankChanges(
            RankPool pool,
            UnfitRanks unfit,
            RankBlame rankBlame,
            BlamePolicy blamePolicy,
            Placement placement,
            Values values,
            YoungDalyInterval interval,
            Gangs gangs,
            GangReports gangReports,
            Allocator allocator,
            ShapedRanks shaped,
            SpanningCommands spanning,
            DispatchOrder dispatchOrder,
            Consumer<Effect> effects) {
        this.allocator = allocator;
        this.shaped = shaped;
        this.spanning = spanning;
        this.pool = pool;
        this.unfit = unfit;
        this.rankBlame = rankBlame;
        this.blamePolicy = blamePolicy;
        this.placement = placement;
        this.values = values;
        this.interval = interval;
        this.gangs = gangs;
        this.gangReports = gangReports;
        this.dispatchOrder = dispatchOrder;
        this.effects = effects;
    }

    void onJoined(Rank rank, boolean exact) {
        pool.admit(rank, exact);
        unfit.passOnAwaitingTask(rank, null);
        if (rank.isMember()) {
            gangs.onJoined(rank);
        } else if (rank.isShaped()) {
            shaped.onJoined(rank);
        }
    }

    /** The rank was told to die, and its node has not confirmed that. */
    void onNodeSilent(Rank rank, String reason) {
        pool.nodes.setAside(rank.node, reason);
        // The last node is kept, and so is its store.
        if (rank.node.isSetAside()) {
            values.onNodeLost(rank.node);
        }
        onEnded(rank, rank.isStarting() ? reason : "no answer", false);
    }

    void onEnded(Rank rank, String observedCause, boolean outOfMemory) {
        if (outOfMemory) {
            rankBlame.onDiedOfMemory(rank);
        }
        boolean joined = !rank.isStarting();
        String cause = requireNonNullElse(rank.fenceCause(), observedCause);
        shaped.onEnded(rank, cause);
        spanning.onEnded(rank);
        pool.remove(rank);
        int replayedWithGang = rank.isMember() ? gangReports.onEnded(rank, cause) : 0;
        // Even a rank that quits may leave a seal unanswered.
        values.onRankGone(rank);
        if (rank.exit() == Rank.Exit.DISMISSED) {
            handOver(rank, null);
            effects.accept(new PoolEffect.RemoveDismissed(rank.id, rank.node.name));
            return;
        }
        interval.onLoss();
        int replayed = rank.isMember() ? replayedWithGang : replayTasksOf(rank, cause);
        effects.accept(new PoolEffect.RemoveLost(rank.id, rank.node.name, cause, joined, replayed));
        if (!rank.isMember()) {
            // Replays go out first, because a spawn holds up the transfers between nodes.
            dispatchOrder.dispatchReplays();
            boolean beganNothing = rank.attempts.everTaken() == 0 && !rank.attempts.isEmpty() && rank.isAtFault();
            handOver(rank, pool.replace(rank, !joined || beganNothing, cause));
        }
    }

    /** Returns how many run again. */
    private int replayTasksOf(Rank lost, String cause) {
        lost.attempts.forEach(placement::onAttemptOver);
        int awaitingReplacement = unfit.hasTaskToReplay(lost) ? 1 : 0;
        return awaitingReplacement + blamePolicy.onRankLost(lost, cause);
    }

    private void handOver(Rank ended, @Nullable Rank replacement) {
        allocator.onEnded(ended, replacement);
        gangs.onReservedRankEnded(ended, replacement);
        unfit.passOnAwaitingTask(ended, replacement);
    }
}
