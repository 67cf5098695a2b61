package dev.offload.internal.runtime.host;

import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.wire.Errand;
import dev.offload.internal.runtime.wire.Signal;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** How the dispatcher reaches the ranks. */
interface RankPort {
    void spawn(RankId rank, String node);

    /** {@code plan} is a task's plan and what comes with it, if it has one. */
    void send(Effect.Dispatch dispatch, Call call, Arguments arguments, List<Payload> plan);

    void sendErrand(RankId rank, Errand errand, long subject, List<Payload> parts);

    void signal(RankId rank, Signal signal, long first, long second);

    void kill(RankId rank);

    void release(RankId rank);

    Optional<Path> log(RankId rank);
}
