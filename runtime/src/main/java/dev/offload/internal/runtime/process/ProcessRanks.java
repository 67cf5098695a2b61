package dev.offload.internal.runtime.process;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.common.fault.LinkSwitch;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.common.settings.Transport;
import dev.offload.internal.recovery.Event;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.folder.RunFolder;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.mpi.MpiThread;
import dev.offload.internal.runtime.mpi.SharedMemory;
import dev.offload.internal.runtime.mpi.Spawn;
import dev.offload.internal.runtime.mpi.SpawnRequest;
import dev.offload.internal.runtime.pool.FaultableRanks;
import dev.offload.internal.runtime.pool.SpawnSpec;
import dev.offload.internal.runtime.process.setup.Hello;
import dev.offload.internal.runtime.process.setup.RankCommand;
import dev.offload.internal.runtime.protocol.SignalsToRank;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.transport.link.Link;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Ranks that are MPI processes. */
public final class ProcessRanks implements FaultableRanks {
    /** A busy loop asks the sockets no more often than this, because asking is a system call. */
    private static final long POLL_INTERVAL_NANOS = 50_000;

    private static final long CHECK_INTERVAL_NANOS = 50_000_000;
    /** How long a rank has to answer the order to quit, before it is taken to be frozen. */
    private static final long QUIT_ANSWER_NANOS = 2_000_000_000;

    private final Map<RankId, RankProcess> ranks = new HashMap<>();
    private final Queue<Runnable> fromMpi = new ConcurrentLinkedQueue<>();
    private final Queue<Consumer<Listener>> news = new ArrayDeque<>();
    private final List<CompletableFuture<Void>> unfinishedOutput = new ArrayList<>();

    private final AtomicBoolean woken = new AtomicBoolean();
    private final MpiThread mpi = MpiThread.shared();
    private final Settings settings;
    private final RunFolder folder;
    private final @Nullable LaunchFolder launch;

    private final LifelineServer lifeline;
    private final RankCommand command;
    private final Watchdog watchdog;
    private final Notices notices;

    private boolean toldOfSharedMemory;
    private long pollAtNanos = System.nanoTime();
    private long checkAtNanos = System.nanoTime();

    public ProcessRanks(
            Settings settings, PoolSpec pool, RunFolder folder, @Nullable LaunchFolder launch, Notices notices)
            throws IOException {
        this.settings = settings;
        this.folder = folder;
        this.launch = launch;
        this.notices = notices;

        byte[] token = Hello.newToken();
        lifeline = new LifelineServer(
                pool.slotsByNode().keySet().stream().allMatch(ThisNode::isNamed), token, this::admit);
        command = new RankCommand(settings, folder, token, lifeline.port());
        watchdog = new Watchdog(settings.duration(Setting.START_TIMEOUT), folder.path(), launch, notices);
    }

    /** The bindings would exit the JVM. */
    public static void requireBindings() {
        var unused = RankCommand.folderOfBindings();
    }

    @Override
    public void spawn(SpawnSpec spec) {
        spawn(List.of(spec), settings.transport());
    }

    /** A window would need a collective of the host with each member, which one death would hang. */
    @Override
    public void spawnGang(List<SpawnSpec> members) {
        spawn(members, Transport.TWO_SIDED);
    }

    private void spawn(List<SpawnSpec> specs, Transport transport) {
        List<String> nodes = specs.stream().map(SpawnSpec::node).toList();
        Spawn spawn = new Spawn(specs.stream()
                .map(spec -> new SpawnRequest(
                        spec.rank().number(),
                        spec.node(),
                        SharedMemory.guardMember(
                                command.forRank(spec.rank(), spec.node(), spec.traps(), spec.doomed()),
                                Collections.frequency(nodes, spec.node())),
                        transport,
                        () -> runOnLoop(this::onNoSharedMemory)))
                .toList());
        for (int i = 0; i < specs.size(); i++) {
            RankId id = specs.get(i).rank();
            RankProcess rank = new RankProcess(id, spawn, i, command.logOf(id), this::runOnLoop, this::wake, news);
            ranks.put(id, rank);
            watchdog.onSpawn(rank);
            mpi.connect(rank.connection);
        }
    }

    @Override
    public SignalsToRank signalsTo(RankId id) {
        return rankOf(id).signals;
    }

    @Override
    public void kill(RankId id) {
        rankOf(id).order("KILL");
    }

    @Override
    public void release(RankId id) {
        dismiss(requireNonNull(ranks.remove(id)));
        FileUtils.deleteQuietly(RankCommand.stagingOf(folder.live(), id).toFile());
        watchdog.onLoss();
    }

    @Override
    public Optional<Path> log(RankId id) {
        return Optional.of(command.logOf(id));
    }

    @Override
    public int poll(Listener listener, long nowNanos) {
        if (nowNanos - pollAtNanos >= 0) {
            pollAtNanos = nowNanos + POLL_INTERVAL_NANOS;
            lifeline.poll();
        }
        for (Runnable action = fromMpi.poll(); action != null; action = fromMpi.poll()) {
            action.run();
        }
        if (nowNanos - checkAtNanos >= 0) {
            checkAtNanos = nowNanos + CHECK_INTERVAL_NANOS;
            ranks.values().forEach(rank -> rank.checkDeadline(nowNanos));
            watchdog.check(nowNanos);
        }
        int count = news.size();
        while (!news.isEmpty()) {
            news.remove().accept(listener);
        }
        return count;
    }

    @Override
    public void sleep(long nanos) {
        // A poll of the sockets uses up the selector's own wake-up, so it is remembered here too.
        if (!woken.getAndSet(false)) {
            lifeline.awaitNews(nanos);
            woken.set(false);
        }
        pollAtNanos = System.nanoTime();
    }

    @Override
    public void wake() {
        woken.set(true);
        lifeline.wake();
    }

    /** A spawn that is under way is let finish: mpiexec would hang on a child that never reaches MPI_Init. */
    @Override
    public void close() {
        Shutdown farewell = new Shutdown();
        ranks.values().removeIf(rank -> rank.connection.cancelIfQueued());
        ranks.values().stream().filter(RankProcess::hasJoined).forEach(farewell::sendOff);
        long deadline =
                System.nanoTime() + settings.duration(Setting.RANK_TIMEOUT).toNanos();
        while (!ranks.values().stream().allMatch(RankProcess::hasEnded) && System.nanoTime() - deadline < 0) {
            sleep(CHECK_INTERVAL_NANOS);
            poll(farewell, System.nanoTime());
            farewell.dismissTheSilent();
        }
        ranks.values().forEach(this::dismiss);
        unfinishedOutput.forEach(CompletableFuture::join);
        lifeline.close();
    }

    @Override
    public void setFrozen(RankId id, boolean frozen) {
        rankOf(id).order(frozen ? "STOP" : "CONT");
    }

    @Override
    public boolean isHostNode(String node) {
        return ThisNode.isNamed(node);
    }

    @Override
    public void setLinkCut(String node, boolean cut) {
        new LinkSwitch(requireNonNull(launch)).set(node, cut);
    }

    @Override
    public void loseNode(String node) {
        ranks.values().stream().filter(rank -> rank.node.equals(node)).forEach(rank -> rank.order("KILL_NODE"));
    }

    @Override
    public void killHost() {
        HostProcess.kill();
    }

    @Override
    public void killMpiexec() {
        HostProcess.killMpiexec();
    }

    private void onNoSharedMemory() {
        if (!toldOfSharedMemory) {
            toldOfSharedMemory = true;
            notices.note("/dev/shm is short of room, so some ranks use TCP, which is slower."
                    + " Make it larger: in Docker, with --shm-size=1g.");
        }
    }

    private void runOnLoop(Runnable action) {
        fromMpi.add(action);
        wake();
    }

    private LifelineConnection.@Nullable Reader admit(Hello hello, LifelineConnection line) {
        RankProcess rank = ranks.get(hello.rank());
        if (rank == null) {
            return null;
        }
        return switch (hello.caller()) {
            case Hello.OUT -> line.handOver(rank.output::copyOut);
            case Hello.ERR -> line.handOver(rank.output::copyErr);
            case Hello.WRITTEN -> line.handOver(rank.output::answer);
            case Hello.SETUP -> line.handOver(command::sendSetup);
            default -> rank.hasEnded() ? null : rank.attach(hello, line);
        };
    }

    private void dismiss(RankProcess rank) {
        rank.release();
        unfinishedOutput.removeIf(CompletableFuture::isDone);
        unfinishedOutput.add(rank.output.close(rank.hasQuit()));
    }

    private RankProcess rankOf(RankId id) {
        return requireNonNull(ranks.get(id));
    }

    /** Stands in for the loop while the ranks leave. */
    private final class Shutdown implements Listener {
        private final Map<RankId, Long> unansweredSinceNanos = new HashMap<>();

        void sendOff(RankProcess rank) {
            unansweredSinceNanos.put(rank.id, System.nanoTime());
            rank.signals.ping();
            rank.signals.quit();
        }

        void dismissTheSilent() {
            unansweredSinceNanos.forEach((id, since) -> {
                if (System.nanoTime() - since >= QUIT_ANSWER_NANOS) {
                    rankOf(id).release();
                }
            });
        }

        @Override
        public void onJoined(RankId id, Link link) {
            sendOff(rankOf(id));
        }

        @Override
        public void onSignal(RankId id, Event event) {
            unansweredSinceNanos.remove(id);
        }

        @Override
        public void onReached(RankId id, long attempt, FaultPoint point) {
            unansweredSinceNanos.remove(id);
            signalsTo(id).goOn();
        }

        @Override
        public void onEnded(RankId id, String cause) {
            unansweredSinceNanos.remove(id);
        }
    }
}
