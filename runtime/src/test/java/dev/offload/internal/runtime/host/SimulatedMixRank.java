package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.MemberReport;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.protocol.RankRequest;
import dev.offload.internal.runtime.protocol.TaskPlan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.function.Consumer;

/** A rank that keeps the protocol of {@code RankLoop} and {@code RankControl} for all kinds of task. */
final class SimulatedMixRank extends SimulatedProcess {
    /** The attempts that it has begun and not ended, the latest first. */
    final Deque<SimulatedActivity> stack = new ArrayDeque<>();

    final List<SimulatedActivity> begun = new ArrayList<>();
    final SimulatedCopies copies;
    final SimulatedStops stops = new SimulatedStops();
    final SimulatedMixCluster cluster;
    final Codec codec;
    /** Null unless it is a member. */
    SimulatedGang gang;

    SimulatedMixRank seat;
    boolean toldToQuit;
    /** It died of something else than the host's wish. */
    boolean crashed;

    private final Queue<Runnable> arrived = new ArrayDeque<>();

    private long takenOrSkippedUpTo;

    SimulatedMixRank(SimulatedMixCluster cluster, RankId id, String node, boolean exact, Consumer<Event> host) {
        super(cluster.world, id, node, exact, host);
        codec = cluster.codec;
        this.cluster = cluster;
        copies = new SimulatedCopies(this, cluster.devicesOf(node), cluster.mostCopies);
    }

    void report(Event event) {
        tell(ringOut, event);
        cluster.ambush.onMessage(event.getClass(), this);
    }

    void send(SimulatedActivity attempt) {
        enqueue(() -> begin(attempt));
    }

    void send(RankRequest request) {
        enqueue(() -> {
            if (request instanceof RankRequest.DropVersion drop) {
                copies.drop(drop.version());
            } else if (request instanceof RankRequest.InstallVersion install) {
                copies.install(TaskPlan.unpack(install.plan()), install.value());
            } else if (request instanceof RankRequest.ChildEnded child) {
                find(child.attempt()).ifPresent(attempt -> attempt.onAnswer(request.parts()));
            } else if (request instanceof RankRequest.ArrayPart part) {
                find(part.attempt()).ifPresent(attempt -> attempt.onAnswer(request.parts()));
            } else {
                throw new AssertionError("no simulated task expects " + request);
            }
        });
    }

    /** The task's thread reads the ring only while no attempt has that thread. */
    void runNext() {
        while (isUp() && !stopped && (stack.isEmpty() || stack.peek().isListening())) {
            if (!stack.isEmpty() && stack.peek().goOnIfAnswered()) {
                continue;
            }
            if (arrived.isEmpty()) {
                return;
            }
            arrived.remove().run();
        }
    }

    void after(long nanos, Runnable step) {
        world.after(
                nanos,
                () -> act(() -> {
                    step.run();
                    runNext();
                }));
    }

    boolean wasSilent() {
        return cutOff || longestPauseNanos() > SimulatedFaults.SHORT_NANOS;
    }

    @Override
    void die(String cause) {
        if (!dead && !cutOff) {
            crashed = !fenced && !cause.equals("exit status 0");
            super.die(cause);
            if (gang != null) {
                gang.onDeath(this);
            }
        }
    }

    @Override
    void onSignal(Signal signal, long first, long second) {
        switch (signal) {
            case PING -> tell(lifelineOut, new RankReport.Heard(id));
            case RECALL -> {
                tell(lifelineOut, new RankReport.Recalled(id, takenOrSkippedUpTo, first));
                takenOrSkippedUpTo = Math.max(takenOrSkippedUpTo, first);
            }
            case STOP -> find(first).ifPresent(attempt -> attempt.onStop(second == 1));
            case SAVED -> Optional.ofNullable(stack.peek()).ifPresent(SimulatedActivity::onSaved);
            case FETCH -> copies.onFetch(first);
            case SAVE_WANTED -> world.trace(id, signal);
            case ROLL_CALL -> tell(lifelineOut, new MemberReport.Present(id));
            case ASK_ITERATION -> {
                world.markIf(first > takenOrSkippedUpTo, SimulationMixBranch.QUESTION_OVERTOOK_TASK);
                tell(lifelineOut, new MemberReport.AtIteration(id, first, stops.hold(first)));
            }
            case SAVE_AT, YIELD_AT -> stops.stopAt(first, second, signal);
            case GO -> stopped = false;
            case QUIT -> quit();
            default -> throw new AssertionError("the dispatcher has no reason to send " + signal);
        }
        runNext();
    }

    private void quit() {
        check(gang != null || stack.isEmpty(), "a busy rank was dismissed", this);
        world.markIf(gang == null, SimulationMixBranch.RANK_QUIT);
        die("exit status 0");
    }

    private void enqueue(Runnable item) {
        ringIn.send(() -> act(() -> {
            arrived.add(item);
            runNext();
        }));
    }

    private Optional<SimulatedActivity> find(long attempt) {
        return stack.stream().filter(each -> each.id() == attempt).findFirst();
    }

    private void begin(SimulatedActivity attempt) {
        if (attempt.id() <= takenOrSkippedUpTo) {
            return;
        }
        takenOrSkippedUpTo = attempt.id();
        if (!stack.isEmpty() && !attempt.dispatch.besideWaiting()) {
            world.mark(SimulationMixBranch.DECLINED_BEHIND_PARENT);
            report(new RankReport.Declined(id, attempt.id()));
            return;
        }
        world.trace(id, attempt);
        world.markIf(!stack.isEmpty(), SimulationMixBranch.RAN_ON_WAITING_PARENT);
        if (attempt.dispatch.announce() && !exact) {
            tell(lifelineOut, new Event.Taken(id, attempt.id()));
        }
        attempt.reportTaken(stack.peek());
        stack.push(attempt);
        begun.add(attempt);
        cluster.poolChecker.onBegun(this);
        cluster.ambush.onMessage(Event.Taken.class, this);
        attempt.begin();
    }
}
