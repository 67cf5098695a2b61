package dev.offload.internal.runtime.threads;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.logs.RankLog;
import dev.offload.internal.runtime.output.ThreadOutput;
import dev.offload.internal.runtime.pool.Ranks;
import dev.offload.internal.runtime.pool.SignalEvents;
import dev.offload.internal.runtime.protocol.SignalsToRank;
import dev.offload.internal.runtime.protocol.SignalsToRankCodec;
import dev.offload.internal.runtime.rank.RankLoop;
import dev.offload.internal.runtime.rank.RankSetup;
import dev.offload.internal.runtime.rank.control.ChildProcesses;
import dev.offload.internal.runtime.rank.control.ProcessHooks;
import dev.offload.internal.runtime.rank.control.RankControl;
import dev.offload.internal.transport.MpiLender;
import dev.offload.internal.transport.link.Link;
import dev.offload.internal.transport.link.Ring;
import dev.offload.internal.values.NodeStore;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A rank that is a thread. Signals are method calls; while it is frozen they wait, as they would in a socket. */
final class ThreadRank {
    final String node;
    final Path staging;
    final Path scratch;
    final NodeStore store;
    final Thread thread;
    final RankControl control;
    final SignalsToRank signals = new SignalsToRankCodec(this::onSignal);
    private final RankId id;
    private final Consumer<Consumer<Ranks.Listener>> toHost;
    private final List<ByteBuffer> heldSignals = new ArrayList<>();
    private final long spawnedAtNanos = System.nanoTime();
    private volatile boolean started;
    private @Nullable RankLog log;
    private boolean frozen;
    private boolean killed;

    ThreadRank(RankId id, RankSetup setup, int traps, Consumer<Consumer<Ranks.Listener>> toHost, Runnable wakeHost) {
        this.id = id;
        this.toHost = toHost;
        node = setup.node();
        staging = setup.staging();
        scratch = setup.scratch();
        store = setup.store();
        thread = Daemons.create("offload-rank-" + id, () -> run(setup, traps, wakeHost));
        thread.setContextClassLoader(setup.loader());
        control = new RankControl(new SignalEvents(id, toHost), thread, ProcessHooks.NONE);
    }

    private void onSignal(ByteBuffer frame) {
        if (frozen) {
            heldSignals.add(ByteBuffer.allocate(frame.remaining()).put(frame).flip());
        } else {
            control.onSignal(frame);
        }
    }

    void keepOutputIn(RankLog log) {
        this.log = log;
        control.setOutput(new ThreadOutput(log));
    }

    void closeLog() {
        if (log != null) {
            log.close();
        }
    }

    void setFrozen(boolean frozen) {
        this.frozen = frozen;
        control.setPaused(frozen);
        if (!frozen) {
            heldSignals.forEach(control::onSignal);
            heldSignals.clear();
        }
    }

    void killIfSlowToStart(long nowNanos, long limitNanos) {
        if (!started && nowNanos - spawnedAtNanos > limitNanos) {
            kill();
        }
    }

    /** A task that ignores the interrupt runs on, but nothing more is heard of it. */
    void kill() {
        if (!killed) {
            killed = true;
            control.stop();
            control.processes().killAll();
            toHost.accept(host -> host.onEnded(id, "killed"));
        }
    }

    private void run(RankSetup setup, int traps, Runnable wakeHost) {
        try {
            for (FaultPoint point : FaultPoint.values()) {
                control.pass(point, traps, 0);
            }
            control.setProcesses(ChildProcesses.ofThread());
            started = true;
            Ring down = Ring.allocate();
            Ring up = Ring.allocate();
            toHost.accept(host -> host.onJoined(id, new Link(up, down, control::wake, true)));
            new RankLoop(setup, new Link(down, up, wakeHost, true), control, MpiLender.NONE).run();
            control.processes().killAll();
            toHost.accept(host -> host.onEnded(id, "it quit"));
        } catch (RuntimeException | Error e) {
            control.processes().killAll();
            toHost.accept(host -> host.onEnded(id, e.toString()));
        }
    }
}
