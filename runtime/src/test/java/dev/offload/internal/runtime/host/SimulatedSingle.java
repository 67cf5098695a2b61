package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.runtime.host.SimulatedScript.Child;
import dev.offload.internal.runtime.host.SimulatedScript.Then;
import dev.offload.internal.runtime.loop.channels.Delivery;
import dev.offload.internal.runtime.protocol.AttemptRequest;
import dev.offload.internal.runtime.protocol.ChildOutcome;
import dev.offload.internal.runtime.protocol.MethodAddress;
import dev.offload.spi.TaskInvoker;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** An attempt on one rank. It makes its calls as {@code Children} does, waits for them, and then does its steps. */
final class SimulatedSingle extends SimulatedActivity {
    private static final MethodAddress ADDRESS = new MethodAddress(
            TaskInvoker.class.getName(), 0, SimulatedScript.METHOD.name(), SimulatedScript.METHOD.signature(), 0);

    private final Map<Integer, Optional<Long>> resultsOfChildren = new HashMap<>();
    private final int firstStep;

    SimulatedSingle(SimulatedMixRank rank, Delivery delivery, SimulatedScript script) {
        super(rank, delivery, script);
        firstStep = delivery.save() == null ? 0 : (Integer) rank.codec.decode(delivery.save());
    }

    @Override
    void run() {
        if (call.isRebuild() && world.chance(0.1)) {
            fail(OWN_EXCEPTION);
        } else {
            callFrom(0);
        }
    }

    @Override
    void onAnswer(List<Payload> parts) {
        ChildOutcome outcome = (ChildOutcome) rank.codec.decode(parts.get(0));
        boolean hasResult = !outcome.cancelled() && outcome.failure() == null;
        check(
                !outcome.cancelled() || script.children().get(outcome.child()).then() == Then.CANCELS,
                "a child was cancelled that its parent still wants",
                this);
        world.markIf(outcome.cancelled(), SimulationMixBranch.CHILD_CANCELLED);
        Optional<Long> result =
                hasResult ? Optional.of(SimulatedScript.valueOf(parts.get(1), rank.codec)) : Optional.empty();
        check(resultsOfChildren.put(outcome.child(), result) == null, "a call was answered twice", this);
    }

    private void callFrom(int number) {
        if (number == script.children().size()) {
            await(() -> resultsOfChildren.size() == number, () -> step(firstStep));
            return;
        }
        Child child = script.children().get(number);
        SimulatedScript called = child.script();
        world.markIf(called.isGang(), SimulationMixBranch.GANG_CALLED_BY_TASK);
        ask(new AttemptRequest.Call(
                ADDRESS,
                called.options(),
                called.name(),
                child.inputs(),
                Payload.EMPTY,
                called.argument(),
                called.argument(),
                null,
                List.of()));
        spend(world.nanosBetween(MICROSECOND, script.stepNanos()), () -> {
            if (child.then() == Then.CANCELS) {
                ask(new AttemptRequest.Cancel(number, world.chance(0.5)));
            }
            await(
                    () -> child.then() == Then.GOES_ON || resultsOfChildren.containsKey(number),
                    () -> callFrom(number + 1));
        });
    }

    private void await(BooleanSupplier condition, Runnable then) {
        if (condition.getAsBoolean()) {
            then.run();
            return;
        }
        rank.report(new RankReport.Waiting(rank.id, id(), true));
        listenUntil(() -> stopped || condition.getAsBoolean(), () -> {
            rank.report(new RankReport.Waiting(rank.id, id(), false));
            if (condition.getAsBoolean()) {
                then.run();
            } else {
                fail("threw that it was cancelled");
            }
        });
    }

    private void step(int step) {
        work(step, true, () -> {
            if (step + 1 == script.steps()) {
                finish();
            } else {
                save(new RankReport.Saved(rank.id, id(), rank.codec.encode(step + 1)), () -> step(step + 1));
            }
        });
    }

    private void finish() {
        long state = script.start(values);
        for (int number = 0; number < script.children().size(); number++) {
            if (script.children().get(number).then() == Then.CANCELS) {
                continue;
            }
            if (resultsOfChildren.get(number).isEmpty()) {
                fail(OWN_EXCEPTION);
                return;
            }
            state = SimulatedScript.mix(state, resultsOfChildren.get(number).get());
        }
        succeed(state);
    }
}
