package dev.offload.internal.runtime.simulation;

import static dev.offload.internal.runtime.simulation.Scheduler.MICROSECOND;
import static dev.offload.internal.runtime.simulation.Scheduler.MILLISECOND;

import java.util.ArrayDeque;
import java.util.Deque;

/** One direction of a ring or of a lifeline. What is sent takes a while, and keeps its order. */
final class Channel {
    private final Deque<Runnable> inFlight = new ArrayDeque<>();
    private final World world;
    private long lastArrivalNanos;

    Channel(World world) {
        this.world = world;
    }

    void send(Runnable arrival) {
        holdUp(world.nanosBetween(5 * MICROSECOND, 3 * MILLISECOND));
        whenArrived(arrival);
    }

    /** Runs the action once all that was sent so far has arrived. */
    void whenArrived(Runnable action) {
        holdUp(0);
        inFlight.add(action);
        world.scheduler.at(lastArrivalNanos, this::deliverNext);
    }

    /** What is sent from now on arrives no sooner than this. */
    void holdUp(long nanos) {
        lastArrivalNanos = Math.max(lastArrivalNanos, world.nowNanos() + nanos);
    }

    /** Returns whether anything was lost. */
    boolean loseSuffix() {
        int lost = world.between(0, inFlight.size());
        for (int i = 0; i < lost; i++) {
            inFlight.removeLast();
        }
        return lost > 0;
    }

    void loseAll() {
        inFlight.clear();
    }

    void deliverAll() {
        while (!inFlight.isEmpty()) {
            deliverNext();
        }
    }

    private void deliverNext() {
        if (!inFlight.isEmpty()) {
            inFlight.remove().run();
        }
    }
}
