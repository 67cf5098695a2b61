package dev.offload.internal.runtime.fault;

import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.pool.SpawnSpec;
import dev.offload.internal.runtime.protocol.SignalsToRank;
import dev.offload.internal.store.log.Journal;
import dev.offload.internal.values.StoreAddress;

/** The host's side of the named fault points. Without a plan, each is an empty call. Used by the host's loop alone. */
public interface FaultPoints {
    FaultPoints NONE = new FaultPoints() {};

    /** An attempt, as a fault's conditions see it. */
    record Subject(String method, long call, int attempt, RankId rank) {}

    /** A rank that is about to be spawned, with whatever the plan holds for it. */
    default SpawnSpec specFor(PoolEffect.Spawn spawn) {
        return new SpawnSpec(spawn.rank(), spawn.node(), spawn.profile(), 0, false);
    }

    default void onJoined(RankId rank) {}

    default void onReleased(RankId rank) {}

    /** The points at which this attempt is to stop and report. */
    default int trapsFor(long attemptId, Subject subject) {
        return 0;
    }

    /** A rank has stopped at a point, and waits for {@link SignalsToRank#goOn}. */
    default void onReached(RankId rank, long attemptId, FaultPoint point) {}

    /** Something that a rank has said, before the coordinator hears it. */
    default void onEvent(Event event) {}

    /** The host itself is at a point. */
    default void pass(FaultPoint point, Subject subject) {}

    default void onStoreFound(StoreAddress store) {}

    default void onStoreLost(StoreAddress store) {}

    default void onTick(long nowNanos) {}

    default Journal watch(Journal journal) {
        return journal;
    }
}
