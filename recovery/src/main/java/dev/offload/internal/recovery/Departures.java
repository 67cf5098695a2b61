package dev.offload.internal.recovery;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Ranks that leave the pool in good order: they finish their task, hand over their residents, and quit. */
final class Departures {
    private final List<Rank> leaving = new ArrayList<>();
    private final Placement placement;
    private final Residents residents;
    private final RunClock clock;
    private final Consumer<Effect> effects;

    Departures(Placement placement, Residents residents, RunClock clock, Consumer<Effect> effects) {
        this.placement = placement;
        this.residents = residents;
        this.clock = clock;
        this.effects = effects;
    }

    void begin(Rank rank, @Nullable Rank heir) {
        if (rank.leaving || rank.state == Rank.State.ENDED) {
            return;
        }
        rank.leaving = true;
        leaving.add(rank);
        placement.reconsider(rank);
        if (rank.state == Rank.State.READY && !rank.held.isEmpty()) {
            placement.recall(rank);
        }
        residents.empty(rank, heir);
    }

    boolean areOver() {
        return leaving.isEmpty();
    }

    void dismissThoseDone() {
        leaving.removeIf(rank -> rank.state == Rank.State.ENDED);
        for (Rank rank : leaving) {
            if (rank.state == Rank.State.READY && rank.held.isEmpty() && rank.holdings.isEmpty() && !rank.seated) {
                rank.dismiss(clock.nowNanos());
                effects.accept(new PoolEffect.Dismiss(rank.id));
            }
        }
    }
}
