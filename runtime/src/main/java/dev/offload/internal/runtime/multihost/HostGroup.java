package dev.offload.internal.runtime.multihost;

import dev.offload.OffloadException;
import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.nodes.HostShare;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.multihost.Arrival.Barrier;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.transport.HostMpi;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ties this process to the run's other hosts, for as long as it lives. When it finishes, it waits for them at its exit.
 * When it ends in any other way, its line closes, and they end too.
 */
public final class HostGroup {
    /** How long the program's shutdown hooks and the runtime's own may take once another host is lost. */
    private static final long LEAVING_MILLIS = 2_500;

    private static @Nullable HostGroup joined;

    final HostShare share;
    private final @Nullable LaunchFolder launch;
    private final Notices notices;
    private final HubClient hub;
    private final List<Consumer<Boolean>> atEnd = new CopyOnWriteArrayList<>();
    private volatile boolean finished;
    private volatile boolean failing;
    private volatile boolean following;
    private volatile boolean waitingAtExit;

    private HostGroup(HostShare share, HostMpi mpi, Duration limit, @Nullable LaunchFolder launch) throws Exception {
        this.share = share;
        this.launch = launch;
        notices = new Notices(launch);
        boolean oneNode = HostShare.ofNode(System.getenv()).count() == share.count();
        byte[] address =
                share.index() == 0 ? new Hub(share.count(), oneNode).address().toBytes() : new byte[HubAddress.BYTES];
        mpi.setDelivering(true);
        FutureTask<byte[]> broadcast = new FutureTask<>(() -> {
            mpi.broadcast(address);
            return address;
        });
        Daemons.start("offload-hosts", broadcast);
        HubAddress received = HubAddress.fromBytes(broadcast.get(limit.toNanos(), TimeUnit.NANOSECONDS));
        hub = new HubClient(received.connect(share.index(), limit), this::follow);
        hub.arrive(new Arrival(Barrier.START, "")).get(limit.toNanos(), TimeUnit.NANOSECONDS);
        mpi.setDelivering(false);
        mpi.setTurns(hub);
        Runtime.getRuntime().addShutdownHook(new Thread(this::onExit, "offload-hosts-exit"));
        JvmExit.mainThread().ifPresent(this::exitIfItThrows);
    }

    /** The first call waits for the other hosts. */
    public static synchronized HostGroup join(
            HostShare share, HostMpi mpi, Duration limit, @Nullable LaunchFolder launch) {
        try {
            if (joined == null) {
                joined = new HostGroup(share, mpi, limit, launch);
            }
            joined.finished = false;
            return joined;
        } catch (TimeoutException e) {
            throw new OffloadException("not all " + share.count() + " hosts have started a runtime within "
                    + Durations.format(limit) + ". Start it early in main on every host, or raise start-timeout.");
        } catch (Exception e) {
            throw new OffloadException("host " + share.index() + " cannot reach the other hosts: " + e, e);
        }
    }

    void atEnd(Consumer<Boolean> action) {
        atEnd.add(action);
    }

    void onRuntimeClosed(boolean itFinished) {
        finished = itFinished;
    }

    CompletableFuture<List<Arrival>> arrive(Barrier barrier, String text) {
        return hub.arrive(new Arrival(barrier, text));
    }

    /** Ends this host, and so all of them, as an exception that left {@code main} would. */
    void fail(Throwable cause) {
        failing = true;
        cause.printStackTrace();
        System.exit(1);
    }

    /** The JVM would wait for the program's other threads, and the other hosts for it. */
    private void exitIfItThrows(Thread main) {
        Thread.UncaughtExceptionHandler report = main.getUncaughtExceptionHandler();
        main.setUncaughtExceptionHandler((thread, thrown) -> {
            if (!JvmExit.hasBegun()) {
                failing = true;
                report.uncaughtException(thread, thrown);
                System.exit(1);
            }
        });
    }

    private void onExit() {
        if (following) {
            return;
        }
        if (failing || JvmExit.isBySignal() || (!finished && JvmExit.isForced())) {
            // Not left to the others: plain mpiexec may kill them as soon as this host has exited.
            runAtEnd(false);
            return;
        }
        waitingAtExit = true;
        // Host 0 acts on the answer only if its own status is 0. It cannot learn that of another host's System.exit.
        boolean succeeded = finished && (share.index() == 0 || !JvmExit.isForced());
        boolean allFinished = arrive(Barrier.END, String.valueOf(succeeded)).join().stream()
                .allMatch(end -> Boolean.parseBoolean(end.text()));
        if (share.index() == 0) {
            runAtEnd(allFinished);
        }
    }

    private void runAtEnd(boolean allFinished) {
        atEnd.forEach(action -> action.accept(allFinished));
    }

    private void follow(int lostHost) {
        if (JvmExit.hasBegun() && !waitingAtExit) {
            return; // It is ending for a reason of its own, with a status of its own.
        }
        following = true;
        if (launch != null) {
            launch.add(LaunchFolder.Fact.FOLLOWED, share.index());
        } else if (share.index() == (lostHost == 0 ? 1 : 0)) {
            notices.error("host " + lostHost + " was killed or has failed, so all hosts end. The run can be resumed.");
            runAtEnd(false);
        }
        if (!waitingAtExit) {
            Daemons.start("offload-exit", () -> System.exit(ExitStatus.RESUMABLE));
            new CompletableFuture<Boolean>()
                    .completeOnTimeout(true, LEAVING_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
        Runtime.getRuntime().halt(ExitStatus.RESUMABLE);
    }
}
