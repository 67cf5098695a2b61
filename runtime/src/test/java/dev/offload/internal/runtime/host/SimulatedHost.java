package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MICROSECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.NEVER;

import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.runtime.data.HostResources;
import dev.offload.internal.runtime.data.HostStorage;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.loop.effects.EffectParts;
import dev.offload.internal.runtime.loop.effects.EffectRunner;
import dev.offload.internal.runtime.resume.PastRun;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Backpressure;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethods;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.UnseenFailures;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.assertj.core.util.introspection.PropertyOrFieldSupport;

/** Drives a real dispatcher in the cycles of {@code HostLoop}: a tick, the ranks' news, commands, and a commit. */
final class SimulatedHost {
    private final Queue<Runnable> checks = new ArrayDeque<>();
    private final Queue<Event> news = new ArrayDeque<>();
    private final Queue<Consumer<EffectRunner>> commands = new ArrayDeque<>();
    final CalledMethods methods = new CalledMethods();
    final UnseenFailures unseenFailures = new UnseenFailures();
    final SimulatedDiskThread dataThread;
    final SimulatedDiskThread copiesThread;
    private final SimulatedWorld world;
    private HostStorage storage;
    private EffectRunner dispatcher;
    private Runnable afterCycle;
    private long wakeAtNanos = NEVER;
    private long pausedUntilNanos;

    SimulatedHost(SimulatedWorld world) {
        this.world = world;
        dataThread = new SimulatedDiskThread(world, MILLISECOND);
        copiesThread = new SimulatedDiskThread(world, SimulatedWorld.SECOND);
    }

    /** A future would swallow what the check throws. */
    void checkAfterCommit(Runnable check) {
        checks.add(check);
    }

    /** It may not be published yet. */
    Object decidedOutcomeOf(Call call) {
        Object task = ((Map<?, ?>) PropertyOrFieldSupport.EXTRACTION.getValueOf("tasks.unpublished", dispatcher))
                .get(call.id);
        return task == null ? call.completion.outcome() : PropertyOrFieldSupport.EXTRACTION.getValueOf("outcome", task);
    }

    EffectRunner runner() {
        return dispatcher;
    }

    void post(Command command) {
        post(runner -> runner.run(command));
    }

    void start(
            PoolSpec pool,
            RankPort ranks,
            Supplier<JournalWriter> journal,
            PastRun past,
            Resumer resumer,
            long heapBytes,
            Runnable afterCycle) {
        ClassLoader loader = getClass().getClassLoader();
        HostResources resources = new HostResources(heapBytes, dataThread, copiesThread);
        storage = new HostStorage(journal, past, resumer, past.scratch(), loader, resources, this::wakeSoon);
        dispatcher = new EffectRunner(
                new EffectParts(
                        Settings.of(Map.of()),
                        pool,
                        storage,
                        resumer,
                        methods,
                        new Backpressure(NEVER, NEVER),
                        unseenFailures,
                        new Notices(null),
                        FaultPoints.NONE,
                        loader,
                        heapBytes,
                        () -> {}),
                ranks);
        dispatcher.start();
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
        storage.deliverResults();
        while (!commands.isEmpty()) {
            commands.remove().accept(dispatcher);
        }
        dispatcher.commit();
        while (!checks.isEmpty()) {
            checks.remove().run();
        }
        afterCycle.run();
        return dispatcher.nanosBetweenTicks();
    }
}
