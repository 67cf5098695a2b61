package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.ResidentUse;
import dev.offload.internal.runtime.submission.Submission;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The program of a mixed run: it calls tasks, cancels a few, and uses its residents, at random times. */
final class SimulatedMixMain {
    final SimulatedResidents residents;
    final Map<Call, Long> sequentialResults = new LinkedHashMap<>();
    /** By when it has made all its calls. */
    long lengthNanos;

    private final Set<Call> unfinished = new LinkedHashSet<>();
    private final SimulatedWorld world;
    private final SimulatedHost host;
    private final SimulatedScripts scripts;
    private final Codec codec;
    private final Resumer resumer;
    private final SimulatedMixCluster cluster;
    private int stepsLeft;

    SimulatedMixMain(SimulatedHost host, SimulatedMixCluster cluster, SimulatedScripts scripts, Resumer resumer) {
        this.host = host;
        this.scripts = scripts;
        this.resumer = resumer;
        this.cluster = cluster;
        world = cluster.world;
        codec = cluster.codec;
        residents = new SimulatedResidents(host, cluster);
    }

    void start() {
        long longestGapNanos = world.nanosBetween(100 * MICROSECOND, 2 * SECOND);
        double cancelShare = world.oneOf(List.of(0.0, 0.05, 0.3));
        double residentShare = world.oneOf(List.of(0.3, 0.9));
        for (int left = world.between(1, 16); left > 0; left--) {
            lengthNanos += world.nanosBetween(MICROSECOND, longestGapNanos);
            later(lengthNanos, () -> callAtRandom(world.chance(residentShare), world.chance(cancelShare)));
            if (world.chance(0.25)) {
                later(lengthNanos + world.nanosBetween(MICROSECOND, 2 * SECOND), residents::touchOne);
            }
        }
        if (world.chance(0.1)) {
            later(
                    world.nanosBetween(MICROSECOND, lengthNanos + SECOND),
                    () -> host.post(dispatcher -> dispatcher.on(new DataEvent.LineageFull(true))));
        }
    }

    boolean isDone() {
        return stepsLeft == 0 && unfinished.isEmpty() && !residents.isReading() && host.hasRunAllCommands();
    }

    List<Long> unfinished() {
        return unfinished.stream().map(call -> call.id).toList();
    }

    void onEnded(Call call) {
        if (!unfinished.remove(call)) {
            return;
        }
        if (call.completion.outcome() instanceof Outcome.Value value) {
            check(
                    SimulatedScript.valueOf(value.bytes(), codec) == sequentialResults.get(call),
                    "a result is not that of a sequential run",
                    call.id);
        } else if (call.completion.outcome() instanceof Outcome.Failed failed) {
            world.after(world.nanosBetween(MICROSECOND, SECOND), () -> host.unseenFailures.onSeen(failed));
        }
    }

    Call call(SimulatedScript script, List<Call> inputs, List<ResidentUse> uses) {
        Arguments arguments =
                new Arguments(Payload.EMPTY, script.argument(), script.argument(), null, inputs, uses, List.of());
        Submission submission =
                resumer.identify(host.methods.of(SimulatedScript.METHOD), script.name(), script.options(), arguments);
        Call call = submission.call();
        cluster.taskChecker.watch(call, script, host);
        call.completion.whenDone(outcome -> host.checkAfterCommit(() -> onEnded(call)));
        world.trace(call.id, script);
        long result = script.resultOf(
                Stream.concat(inputs.stream().map(sequentialResults::get), residents.valuesReadBy(uses).stream())
                        .toList());
        sequentialResults.put(call, result);
        unfinished.add(call);
        if (uses.isEmpty()) {
            host.post(submission);
        } else {
            residents.post(submission, result);
        }
        return call;
    }

    private void callAtRandom(boolean takesResidents, boolean cancels) {
        List<ResidentUse> uses = takesResidents ? residents.chooseUses() : List.of();
        List<Call> earlier = List.copyOf(sequentialResults.keySet());
        List<Call> inputs = !earlier.isEmpty() && world.chance(0.2) ? List.of(world.oneOf(earlier)) : List.of();
        SimulatedScript script = scripts.next(uses.isEmpty());
        Call call = call(script, inputs, uses);
        if (cancels || (script.isParent() && world.chance(0.25))) {
            boolean interrupt = world.chance(0.5);
            later(
                    world.nanosBetween(100 * MICROSECOND, 3 * SECOND),
                    () -> host.post(dispatcher -> {
                        world.trace("cancel", call.id);
                        dispatcher.run(new Command.Cancel(call, interrupt));
                    }));
        }
    }

    private void later(long nanos, Runnable step) {
        stepsLeft++;
        world.after(nanos, () -> {
            stepsLeft--;
            step.run();
        });
    }
}
