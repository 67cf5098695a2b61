package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.NEVER;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.RankId;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** A rank's process, with its rings and its lifeline, and the faults that can happen to them. */
abstract class SimulatedProcess {
    static final String KILLED = "signal 9";
    static final String CRASHED_BY_TASK = "signal 11";
    private static final int LEAST_EXCEPTIONS_OF_A_BAD_RANK = 3;

    final RankId id;
    final String node;
    final boolean exact;
    final SimulatedWorld world;
    final Consumer<Event> host;
    final SimulatedChannel ringIn;
    final SimulatedChannel ringOut;
    final SimulatedChannel lifelineOut;
    boolean joined;
    boolean fenced;
    boolean dead;
    boolean cutOff;
    /** It waits for the host's word after a lasting error. */
    boolean stopped;

    int exceptions;

    private final SimulatedChannel lifelineIn;
    private final Queue<Runnable> heldByPause = new ArrayDeque<>();
    private boolean paused;
    private long disturbedUntilNanos;
    private long longestSilenceNanos;

    SimulatedProcess(SimulatedWorld world, RankId id, String node, boolean exact, Consumer<Event> host) {
        this.world = world;
        this.id = id;
        this.node = node;
        this.exact = exact;
        this.host = host;
        ringIn = new SimulatedChannel(world);
        ringOut = new SimulatedChannel(world);
        lifelineIn = new SimulatedChannel(world);
        lifelineOut = new SimulatedChannel(world);
    }

    abstract void onSignal(Signal signal, long first, long second);

    boolean mayBeUnfit() {
        return stopped || exceptions >= LEAST_EXCEPTIONS_OF_A_BAD_RANK;
    }

    boolean isUp() {
        return joined && !dead && !cutOff;
    }

    /** False until it has had time to answer a ping again, so that short faults do not add up to a long one. */
    boolean isUndisturbed() {
        return isUp() && world.nowNanos() >= disturbedUntilNanos;
    }

    long longestSilenceNanos() {
        return isUp() ? longestSilenceNanos : NEVER;
    }

    long longestPauseNanos() {
        return longestSilenceNanos;
    }

    void join() {
        joined = true;
        host.accept(new Event.Joined(id, exact));
    }

    void signal(Signal signal, long first, long second) {
        lifelineIn.send(() -> act(() -> onSignal(signal, first, second)));
    }

    void pause(long nanos) {
        onSilence(nanos);
        paused = true;
        world.after(nanos, () -> {
            paused = false;
            while (!heldByPause.isEmpty()) {
                act(heldByPause.remove());
            }
            world.markIf(isUp() && !fenced && nanos > SECOND, SimulationBranch.SHORT_PAUSE_OUTLIVED);
        });
    }

    void holdUpRing(long nanos) {
        world.oneOf(List.of(ringIn, ringOut)).holdUp(nanos);
    }

    void holdUpLifeline(long nanos) {
        onSilence(nanos);
        world.oneOf(List.of(lifelineIn, lifelineOut)).holdUp(nanos);
    }

    void cutOff() {
        cutOff = true;
        ringOut.loseAll();
        lifelineOut.loseAll();
    }

    void die(String cause) {
        if (dead || cutOff) {
            return;
        }
        dead = true;
        world.trace(id, cause);
        world.markIf(!exact && ringOut.loseSuffix(), SimulationBranch.REPORTS_LOST_WITH_RANK);
        world.after(world.nanosBetween(10 * MICROSECOND, 500 * MILLISECOND), () -> {
            lifelineOut.deliverAll();
            ringOut.deliverAll();
            host.accept(new Event.Ended(id, cause));
        });
    }

    @Override
    public String toString() {
        return "rank " + id + " on " + node;
    }

    private void onSilence(long nanos) {
        disturbedUntilNanos = world.nowNanos() + nanos + SECOND;
        longestSilenceNanos = Math.max(longestSilenceNanos, nanos);
    }

    void act(Runnable step) {
        if (paused) {
            heldByPause.add(step);
        } else if (isUp()) {
            step.run();
        }
    }

    void tell(SimulatedChannel channel, Event event) {
        channel.send(() -> host.accept(event));
    }
}
