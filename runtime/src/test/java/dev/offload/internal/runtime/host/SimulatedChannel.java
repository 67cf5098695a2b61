package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;

import java.util.ArrayDeque;
import java.util.Deque;

/** One direction of a ring or of a lifeline. Messages take a while, and keep their order. */
final class SimulatedChannel {
    private final Deque<Runnable> inFlight = new ArrayDeque<>();
    private final SimulatedWorld world;
    private long lastArrivalNanos;

    SimulatedChannel(SimulatedWorld world) {
        this.world = world;
    }

    void send(Runnable arrival) {
        inFlight.add(arrival);
        holdUp(world.nanosBetween(5 * MICROSECOND, 3 * MILLISECOND));
        world.at(lastArrivalNanos, this::deliverNext);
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
