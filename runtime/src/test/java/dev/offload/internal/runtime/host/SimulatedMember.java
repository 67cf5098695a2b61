package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.MemberReport.CheckpointPart.Reason;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.loop.channels.Delivery;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.TaskPlan;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** A member's attempt, as {@code Member} runs it: it iterates over its block of an array, with a sum over all each time. */
final class SimulatedMember extends SimulatedActivity {
    static final String PEER_DIED = "threw because a peer died";
    private static final String ARRAY = "cells";

    boolean yielded;

    private final TaskPlan.Place place;
    private final int[] runs;
    private long[] cells;
    private int askedSize;

    SimulatedMember(SimulatedMixRank rank, Delivery delivery, SimulatedScript script) {
        super(rank, delivery, script);
        place = plan.place();
        askedSize = place.askedSize();
        int first = place.member() * SimulatedScript.CELLS / place.size();
        runs = new int[] {first, (place.member() + 1) * SimulatedScript.CELLS / place.size() - first};
    }

    @Override
    void run() {
        if (place.savedIteration() < 0) {
            cells = LongStream.range(0, runs[1])
                    .map(i -> script.start(values) + runs[0] + i)
                    .toArray();
            iterateFrom(0);
        } else {
            ask(new AttemptRequest.SavedPart(ARRAY, SimulatedScript.CELLS, runs));
            listenUntil(() -> cells != null, () -> iterateFrom(place.savedIteration()));
        }
    }

    @Override
    void onAnswer(List<Payload> parts) {
        Object answer = rank.codec.decode(parts.get(0));
        check(answer instanceof long[], "a checkpoint cannot be restored", answer);
        cells = (long[]) answer;
    }

    private void iterateFrom(int iteration) {
        if (iteration == script.steps()) {
            succeed(LongStream.of(cells).sum());
            return;
        }
        boolean resizes = iteration >= script.steps() / 2 && requestSize(script.wantsSize());
        boolean began = rank.stops.begin(id(), stop -> beginIteration(iteration, stop.orElse(null), resizes));
        world.markIf(!began, SimulationMixBranch.MEMBER_HELD_AT_ITERATION);
    }

    /** Returns whether the gang must yield for it. */
    private boolean requestSize(int size) {
        if (size == 0 || size == askedSize) {
            return false;
        }
        askedSize = size;
        world.mark(SimulationMixBranch.GANG_ASKED_FOR_A_SIZE);
        rank.report(new MemberReport.WantsSize(rank.id, id(), size));
        return size != place.size();
    }

    private void beginIteration(int iteration, Signal stop, boolean resizes) {
        world.markIf(stop == Signal.SAVE_AT, SimulationMixBranch.GANG_SAVED_WHEN_ASKED);
        world.markIf(stop == Signal.YIELD_AT, SimulationMixBranch.GANG_YIELDED_WHEN_ASKED);
        if (stop == Signal.YIELD_AT || resizes) {
            yielded = true;
            checkpoint(iteration, Reason.YIELD, () -> {});
        } else if (stop == Signal.SAVE_AT || (script.savesBefore(iteration) && iteration != place.savedIteration())) {
            checkpoint(iteration, stop == Signal.SAVE_AT ? Reason.ASKED : Reason.OWN, () -> compute(iteration));
        } else {
            compute(iteration);
        }
    }

    private void checkpoint(int iteration, Reason reason, Runnable then) {
        Payload state = Codec.listOf(Stream.of(iteration, ARRAY, SimulatedScript.CELLS, runs, cells)
                .map(rank.codec::encode)
                .toList());
        rank.gang.onSaving(this, iteration);
        save(new MemberReport.CheckpointPart(rank.id, id(), state, reason), then);
    }

    private void compute(int iteration) {
        boolean isCulprit = place.member() == script.number() % place.size();
        work(
                iteration,
                isCulprit,
                () -> rank.gang.sum(this, iteration, LongStream.of(cells).sum(), sum -> {
                    SimulatedScript.iterate(cells, sum);
                    iterateFrom(iteration + 1);
                }));
    }
}
