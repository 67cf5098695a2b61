package dev.offload.internal.recovery.pool;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.data.Values;
import dev.offload.internal.recovery.placement.Recalls;
import dev.offload.internal.recovery.state.Rank;
import dev.offload.internal.recovery.state.RunClock;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Ranks that leave the pool in good order: they finish their task, hand over their residents, and quit. */
public final class Departures {
    private final List<Rank> leaving = new ArrayList<>();
    private final Recalls recalls;
    private final Values values;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    public Departures(Recalls recalls, Values values, RunClock clock, Consumer<Effect> effects) {
        this.recalls = recalls;
        this.values = values;
        this.clock = clock;
        this.effects = effects;
    }

    public void dismissThoseDone() {
        if (areOver()) {
            return;
        }
        leaving.removeIf(Rank::hasEnded);
        for (Rank rank : leaving) {
            if (rank.isLive()
                    && rank.attempts.isEmpty()
                    && values.isEmpty(rank)
                    && rank.reservation() != Rank.Reservation.SEAT) {
                rank.dismiss(clock.nowNanos());
                effects.accept(new PoolEffect.Dismiss(rank.id));
            }
        }
    }

    /** Without a destination, its residents go to any rank that is idle. */
    public void begin(Rank rank, @Nullable Rank destination) {
        if (rank.isLeaving() || rank.hasEnded()) {
            return;
        }
        rank.leave();
        leaving.add(rank);
        if (rank.isLive()) {
            recalls.recall(rank);
        }
        values.emptyInto(rank, destination);
        values.evacuate(rank.node);
    }

    boolean areOver() {
        return leaving.isEmpty();
    }
}
