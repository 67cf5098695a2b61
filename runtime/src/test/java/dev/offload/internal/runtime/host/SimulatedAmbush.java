package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.runtime.protocol.RankRequest;
import java.util.List;
import java.util.function.Supplier;

/** Strikes just as a certain kind of message leaves, because faults at random times seldom hit a window of microseconds. */
final class SimulatedAmbush {
    private static final List<Object> CUES = List.of(
            Event.Taken.class,
            RankReport.Waiting.class,
            RankReport.Asked.class,
            MemberReport.CheckpointPart.class,
            RankReport.Gained.class,
            RankReport.HandedOver.class,
            RankReport.Returned.class,
            Signal.FETCH,
            Signal.ASK_ITERATION,
            Signal.QUIT,
            RankRequest.InstallVersion.class,
            RankRequest.DropVersion.class);

    private final SimulatedWorld world;
    private final List<Object> cues;
    private final double orderShare;
    private Runnable giveOrder;
    private Supplier<List<SimulatedMixRank>> ranks;
    private int left;

    SimulatedAmbush(SimulatedWorld world) {
        this.world = world;
        cues = List.of(world.oneOf(CUES), world.oneOf(CUES), world.oneOf(CUES));
        orderShare = world.oneOf(List.of(0.0, 0.0, 0.5));
    }

    void start(Supplier<List<SimulatedMixRank>> ranks, Runnable giveOrder) {
        this.ranks = ranks;
        this.giveOrder = giveOrder;
        left = world.between(0, 6);
    }

    void stop() {
        left = 0;
    }

    void onMessage(Object cue, SimulatedMixRank rank) {
        if (left > 0 && cues.contains(cue) && world.chance(0.3)) {
            world.after(world.nanosBetween(MICROSECOND, 10 * MILLISECOND), () -> strike(rank));
        }
    }

    private void strike(SimulatedMixRank near) {
        if (left-- <= 0) {
            return;
        }
        SimulatedMixRank victim = world.chance(0.6) ? near : world.oneOf(ranks.get());
        if (world.chance(orderShare)) {
            giveOrder.run();
        } else if (world.chance(0.25)) {
            victim.holdUpRing(world.nanosBetween(MILLISECOND, SECOND));
        } else {
            victim.die(SimulatedProcess.KILLED);
        }
    }
}
