package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.NEVER;

import dev.offload.internal.recovery.Event;
import dev.offload.internal.runtime.loop.effects.EffectRunner;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/** Drives a real dispatcher in the cycles of {@code HostLoop}: a tick, the ranks' news, commands, and a commit. */
final class SimulatedHost {
    private final Queue<Event> news = new ArrayDeque<>();
    private final Queue<Consumer<EffectRunner>> commands = new ArrayDeque<>();
    private final SimulatedWorld world;
    private EffectRunner dispatcher;
    private Runnable afterCycle;
    private long wakeAtNanos = NEVER;
    private long pausedUntilNanos;

    SimulatedHost(SimulatedWorld world) {
        this.world = world;
    }

    void start(EffectRunner dispatcher, Runnable afterCycle) {
        this.dispatcher = dispatcher;
        this.afterCycle = afterCycle;
        wakeIn(0);
    }

    void receive(Event event) {
        news.add(event);
        wakeSoon();
    }

    void post(Consumer<EffectRunner> command) {
        commands.add(command);
        wakeSoon();
    }

    boolean hasRunAllCommands() {
        return commands.isEmpty();
    }

    void pause(long nanos) {
        pausedUntilNanos = Math.max(pausedUntilNanos, world.nowNanos() + nanos);
    }

    private void wakeSoon() {
        wakeIn(world.nanosBetween(MICROSECOND, MILLISECOND));
    }

    private void wakeIn(long nanos) {
        long atNanos = world.nowNanos() + nanos;
        if (atNanos < wakeAtNanos) {
            wakeAtNanos = atNanos;
            world.at(atNanos, this::onAlarm);
        }
    }

    private void onAlarm() {
        if (world.nowNanos() == wakeAtNanos) {
            wakeAtNanos = NEVER;
            long pauseLeftNanos = pausedUntilNanos - world.nowNanos();
            wakeIn(pauseLeftNanos > 0 ? pauseLeftNanos : cycle());
        }
    }

    /** Returns how long the host may sleep. */
    private long cycle() {
        dispatcher.on(new Event.Tick(world.nowNanos()));
        while (!news.isEmpty()) {
            world.trace("host", news.element());
            dispatcher.on(news.remove());
        }
        while (!commands.isEmpty()) {
            commands.remove().accept(dispatcher);
        }
        dispatcher.commit();
        afterCycle.run();
        return dispatcher.nanosBetweenTicks();
    }
}
