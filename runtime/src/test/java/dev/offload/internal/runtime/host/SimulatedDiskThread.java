package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;

import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.TimeUnit;

/** Stands in for the thread that writes the residents' checkpoints. It keeps their order, and is slow at times. */
final class SimulatedDiskThread extends AbstractExecutorService {
    private final SimulatedWorld world;
    private final SimulatedChannel queue;
    private final long slowestNanos;
    private int waiting;

    SimulatedDiskThread(SimulatedWorld world, long slowestNanos) {
        this.slowestNanos = slowestNanos;
        this.world = world;
        queue = new SimulatedChannel(world);
    }

    boolean isIdle() {
        return waiting == 0;
    }

    @Override
    public void execute(Runnable work) {
        waiting++;
        queue.holdUp(world.nanosBetween(10 * MICROSECOND, slowestNanos));
        queue.send(() -> {
            waiting--;
            work.run();
        });
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
        return List.of();
    }

    @Override
    public boolean isShutdown() {
        return false;
    }

    @Override
    public boolean isTerminated() {
        return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        return false;
    }
}
