package dev.offload.internal.recovery.reservation;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.pool.RankPool;
import dev.offload.internal.recovery.state.Attempt;
import dev.offload.internal.recovery.state.Node;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.RunClock;
import dev.offload.internal.recovery.state.Seat;
import dev.offload.internal.recovery.tasks.BlamePolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A command whose processes are on several nodes is not to blame when one of those is lost, which it may notice before the host does. */
public final class SpanningCommands {
    private record Doubt(Attempt attempt, Failure failure, List<Rank> witnesses, long sinceNanos) {}

    private final List<Doubt> doubts = new ArrayList<>();
    private final RankPool pool;
    private final BlamePolicy blamePolicy;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    public SpanningCommands(RankPool pool, BlamePolicy blamePolicy, RunClock clock, Consumer<Effect> effects) {
        this.pool = pool;
        this.blamePolicy = blamePolicy;
        this.clock = clock;
        this.effects = effects;
    }

    /** Returns whether the failure now waits until a rank has answered on each of the other nodes. */
    public boolean doubt(Attempt attempt, Failure failure) {
        List<Node> others = attempt.nodes().stream()
                .filter(node -> node != attempt.rank.node)
                .toList();
        if (others.isEmpty()) {
            return false;
        }
        List<Rank> witnesses = others.stream()
                .flatMap(node -> node.ranks().stream().filter(Rank::isLive).limit(1))
                .toList();
        if (witnesses.size() < others.size()) {
            blamePolicy.replayUncharged(attempt);
        } else {
            witnesses.forEach(rank -> effects.accept(new PoolEffect.Ping(rank.id)));
            doubts.add(new Doubt(attempt, failure, witnesses, clock.nowNanos()));
        }
        return true;
    }

    /** Call before the rank is removed. The command's processes on a silent node would keep the others waiting for ever. */
    public void onEnded(Rank rank) {
        Seat seat = rank.seat();
        if (seat != null
                && rank.node.isSetAside()
                && rank.fenceCause() != null
                && seat.allocation.task.needs.demand().isCommand()) {
            Attempt attempt = seat.allocation.task.attempt();
            if (attempt != null && attempt.rank != rank) {
                pool.fence(attempt.rank, "its command lost the node " + rank.node.name, Rank.Exit.BLAMELESS);
            }
        }
    }

    public void sweep() {
        doubts.removeIf(doubt -> doubt.attempt.task.isSettled() || judge(doubt));
    }

    private boolean judge(Doubt doubt) {
        if (doubt.witnesses.stream().anyMatch(rank -> !rank.isLive())) {
            blamePolicy.replayUncharged(doubt.attempt);
            return true;
        }
        boolean allAnswered = doubt.witnesses.stream().allMatch(rank -> rank.heardAtNanos() > doubt.sinceNanos);
        if (allAnswered) {
            blamePolicy.retryOrFail(doubt.attempt, doubt.failure);
        }
        return allAnswered;
    }
}
