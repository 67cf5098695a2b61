package dev.offload.internal.runtime.loop.channels;

import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.SignalsToRank;
import java.util.List;
import java.util.Optional;

/** How effects reach the ranks. */
public interface RankPort {
    void spawn(PoolEffect.Spawn spawn);

    void spawnGang(List<PoolEffect.Spawn> members);

    void send(Delivery delivery);

    void send(RankId rank, RankRequest request);

    SignalsToRank signalsTo(RankId rank);

    /** False once it is released. */
    boolean holds(RankId rank);

    void kill(RankId rank);

    void release(RankId rank);

    /** The name of the file that has the rank's output, if any. */
    Optional<String> logOf(RankId rank);
}
