package dev.offload.internal.runtime.loop;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.concurrent.SpinThenPark;
import dev.offload.internal.common.launch.FatalError;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.runtime.client.HostParts;
import dev.offload.internal.runtime.command.Backpressure;
import dev.offload.internal.runtime.command.Command;
import dev.offload.internal.runtime.command.Request;
import dev.offload.internal.runtime.command.UnseenFailures;
import dev.offload.internal.runtime.data.StoredCopies;
import dev.offload.internal.runtime.loop.effects.EffectContext;
import dev.offload.internal.runtime.loop.effects.EffectRunner;
import dev.offload.internal.runtime.loop.effects.HostVersionCache;
import dev.offload.internal.runtime.pool.HostKilled;
import dev.offload.internal.runtime.resume.PastRun;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.CalledMethods;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.Refusal;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.store.disk.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one thread that owns the coordinator, the journal and the links. Other threads reach it through commands. */
public final class HostLoop implements EffectRunner.Listener {
    /** So that a flood of calls cannot keep the ranks waiting. */
    private static final int MOST_COMMANDS_A_CYCLE = 256;

    private final Queue<Command> commands = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean asleep = new AtomicBoolean();
    private final AtomicReference<Outcome.@Nullable Stopped> stopped = new AtomicReference<>();
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final List<Request> requestsInCycle = new ArrayList<>();
    public final EffectContext desks;

    private final HostParts parts;
    private final Backpressure outstanding;
    private final UnseenFailures unseenFailures;
    private final RankChannels channels;
    private final LoopWatch watch;
    private @Nullable EffectRunner dispatcher;
    private boolean progressed;
    private long endedTasks;
    private long endedBytes;

    public HostLoop(HostParts parts, Backpressure outstanding, UnseenFailures unseenFailures, Resumer resumer) {
        this.parts = parts;
        this.outstanding = outstanding;
        this.unseenFailures = unseenFailures;
        watch = new LoopWatch(
                parts.settings().duration(Setting.START_TIMEOUT),
                parts.ranks()::wake,
                place -> parts.notices()
                        .haltForRelaunch(
                                "the host's loop has stopped" + place,
                                parts.basis().outlivesProcess() ? parts.live().getParent() : null));
        PastRun past = parts.past();
        HostVersionCache shelf = new HostVersionCache(
                new StoredCopies(past.storedCopies(), past.keptCopies(), this::tell),
                Runtime.getRuntime().maxMemory() / 4);
        desks = new EffectContext(
                shelf, parts.live().resolve("mapped"), parts.settings(), resumer, new CalledMethods(), parts.loader());
        channels = new RankChannels(
                parts.ranks(),
                parts.faults(),
                event -> requireNonNull(dispatcher).on(event));
    }

    public void start() {
        Daemons.start("offload-host", this::run);
    }

    public void post(Command command) {
        try {
            commands.add(command);
        } catch (OutOfMemoryError e) {
            // Its call is counted already, so a program that caught this would wait for it for ever.
            FatalError.halt(Thread.currentThread(), e);
        }
        if (stopped.get() != null) {
            abandonCommands();
        } else if (asleep.get() && asleep.compareAndSet(true, false)) {
            parts.ranks().wake();
        }
    }

    /** Does not wait. */
    public void tell(Consumer<EffectRunner> action) {
        post(new Request(action));
    }

    /** Waits until what the action wrote is in the journal. */
    public void ask(Consumer<EffectRunner> action) {
        Request request = new Request(action);
        post(request);
        request.awaitDone();
    }

    /** Waits for an answer that the action arranges to have given, unless the host stops first. */
    public <T> T await(String what, BiConsumer<EffectRunner, CompletableFuture<T>> action) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        tell(dispatcher -> action.accept(dispatcher, answer));
        try {
            CompletableFuture.anyOf(answer, ended).get();
            if (!answer.isDone()) {
                requireRunning();
            }
            return answer.get();
        } catch (ExecutionException e) {
            throw new OffloadException(
                    String.valueOf(requireNonNull(e.getCause()).getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OffloadException("interrupted while waiting for " + what, e);
        }
    }

    public void requireRunning() {
        Outcome.Stopped stop = stopped.get();
        if (stop != null) {
            throw stop.toException();
        }
    }

    /** Returns when the ranks are gone and the journal is closed. */
    public void stop(String reason) {
        stopped.compareAndSet(null, new Outcome.Stopped(new OffloadException(reason)));
        parts.ranks().wake();
        ended.join();
    }

    @Override
    public void onEnded(Call call) {
        if (call.outcome instanceof Outcome.Failed failed
                && failed.task == call.id
                && !call.isRebuild()
                && call.parent == null) {
            unseenFailures.add(failed);
        }
        if (call.admittedBytes >= 0) {
            endedTasks++;
            endedBytes += call.admittedBytes;
        }
    }

    @Override
    public void onProgress() {
        if (!progressed) {
            progressed = true;
            parts.onProgress().run();
        }
    }

    private void run() {
        try {
            watch.start();
            dispatcher = new EffectRunner(
                    parts.pool(), parts.openJournal(), channels, this, parts.notices(), parts.faults(), desks);
            serve(dispatcher);
        } catch (RuntimeException | Error e) {
            if (FatalError.outOfMemoryIn(e) != null) {
                FatalError.halt(Thread.currentThread(), e);
            }
            Outcome.Stopped failure = new Outcome.Stopped(e);
            if (stopped.compareAndSet(null, failure) && !(e instanceof HostKilled || e instanceof Refusal)) {
                // Said here too, because the program may catch the exception, or not be looking.
                parts.notices().error(String.valueOf(failure.toException().getMessage()));
            }
        } finally {
            watch.close();
            shutDown();
        }
    }

    private void serve(EffectRunner dispatcher) {
        SpinThenPark patience = new SpinThenPark();
        while (stopped.get() == null) {
            if (cycle(dispatcher) > 0) {
                patience.onWork();
            } else if (!patience.lookOn()) {
                asleep.set(true);
                if (commands.isEmpty()) {
                    channels.sleep(dispatcher.nanosBetweenTicks());
                }
                asleep.set(false);
            }
        }
    }

    private int cycle(EffectRunner dispatcher) {
        watch.onCycle();
        long nowNanos = System.nanoTime();
        dispatcher.on(new Event.Tick(nowNanos));
        parts.faults().onTick(nowNanos);
        int work = channels.receive(nowNanos) + runCommands(dispatcher);
        dispatcher.commit();
        requestsInCycle.clear();
        if (endedTasks > 0) {
            outstanding.release(endedTasks, endedBytes);
            endedTasks = 0;
            endedBytes = 0;
        }
        return work + channels.flush();
    }

    private int runCommands(EffectRunner dispatcher) {
        for (int count = 0; count < MOST_COMMANDS_A_CYCLE; count++) {
            Command command = commands.poll();
            if (command == null) {
                return count;
            }
            if (command instanceof Request request) {
                requestsInCycle.add(request);
            }
            command.runOn(dispatcher);
        }
        return MOST_COMMANDS_A_CYCLE;
    }

    private void shutDown() {
        Outcome.Stopped stop = requireNonNull(stopped.get());
        try {
            outstanding.stop();
            abandonCommands();
            requestsInCycle.forEach(request -> request.abandon(stop));
            if (dispatcher != null) {
                dispatcher.abandonCalls(stop);
            }
            parts.ranks().close();
            if (dispatcher != null) {
                dispatcher.closeJournal();
            }
        } catch (StoreException e) {
            parts.notices().warn("the end of the journal may not be on disk: " + e.getMessage());
        } finally {
            ended.complete(true);
        }
    }

    private void abandonCommands() {
        for (Command command = commands.poll(); command != null; command = commands.poll()) {
            command.abandon(requireNonNull(stopped.get()));
        }
    }
}
