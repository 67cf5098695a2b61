package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.MILLISECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.NEVER;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.Tally;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.journal.Basis;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.resume.PastRun;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.assertj.core.util.introspection.PropertyOrFieldSupport;

/** One mixed run: the program under faults and orders, and then, in calm, a search for all that may have leaked. */
final class SimulatedMixRun {
    private static final Settings DEFAULTS = Settings.of(Map.of());
    /** A node whose tasks keep failing rests for minutes. */
    private static final long LONGEST_WAIT_NANOS = 3_000 * SECOND;

    private static final Codec CODEC = new Codec(SimulatedMixRun.class.getClassLoader());

    private final Notices notices = new Notices(null);
    private final SimulatedWorld world;
    private final Path scratch;
    private final PoolSpec pool;
    private final SimulatedDisk disk;

    private final SimulatedHost host;
    private final SimulatedScripts scripts;
    private final SimulatedMixCluster cluster;
    private final SimulatedOrders orders;

    private SimulatedMixMain main;

    SimulatedMixRun(SimulatedWorld world, Path scratch) {
        this.world = world;
        this.scratch = scratch;
        pool = randomPool();
        disk = new SimulatedDisk(world);
        disk.attach(new SimulatedFuse(world, NEVER), this::onAppend);

        host = new SimulatedHost(world);
        scripts = new SimulatedScripts(world, pool.ranks());
        cluster = new SimulatedMixCluster(world, pool, host, scripts, CODEC);
        orders = new SimulatedOrders(host, cluster, pool);
    }

    void run() {
        world.trace("start", pool);
        PrintStream standardError = System.err;
        System.setErr(new NoticeReader());
        try (PastRun past = new PastRun(disk, scratch)) {
            Basis basis = past.basisInMemory(1);
            Resumer resumer = new Resumer(past, basis, DEFAULTS, 0, false, notices, Tally.NONE);
            Supplier<JournalWriter> journal = () -> new JournalWriter(disk.openJournal(), basis);
            host.start(pool, cluster, journal, past, resumer, world.oneOf(List.of(0L, 120L, NEVER, NEVER)), () -> {});
            main = new SimulatedMixMain(host, cluster, scripts, resumer);
            if (runProgram()) {
                checkThatNoVersionIsLeft();
                checkThatAllRanksAreFree();
            }
        } catch (OffloadException abort) {
            cluster.poolChecker.onNoRankLeft(abort.getMessage());
        } finally {
            System.setErr(standardError);
        }
    }

    private PoolSpec randomPool() {
        PoolSpec plain = SimulatedCluster.randomPool(world);
        return new PoolSpec(
                plain.ranks(),
                plain.slotsByNode(),
                plain.rankTimeoutNanos(),
                plain.cancelGraceNanos(),
                world.oneOf(List.of(0, 0, 1, 2)),
                world.chance(0.5) ? 0 : world.nanosBetween(MILLISECOND, 5 * SECOND));
    }

    /** Returns false if the run was suspended. */
    private boolean runProgram() {
        SimulatedFaults faults = new SimulatedFaults(world);
        main.start();
        orders.start(main.lengthNanos);
        faults.start(cluster, host);
        cluster.ambush.start(cluster::ranks, orders::giveAtRandom);
        await(() -> orders.hasSuspended() || (main.isDone() && orders.areAnswered()), "the run hangs");
        if (orders.hasSuspended()) {
            return false;
        }
        main.residents.readAndCloseAll();
        await(main::isDone, "a read hangs");
        faults.stop();
        cluster.ambush.stop();
        cluster.heal();
        await(
                () -> host.copiesThread.isIdle()
                        && host.dataThread.isIdle()
                        && orders.areAnswered()
                        && host.hasRunAllCommands()
                        && cluster.poolChecker.isAtRest(),
                "the pool does not come to rest");
        return true;
    }

    private void checkThatNoVersionIsLeft() {
        await(
                () -> main.residents.valuesByVersion.keySet().stream().noneMatch(this::isShelved)
                        && disk.storedCopies().list().isEmpty(),
                "a version is not freed");
        await(() -> !cluster.taskChecker.isRebuilding(), "a rebuild hangs");
        assertThat(host.runner())
                .extracting("commands.residents.lineage.byTask")
                .isEqualTo(Map.of());
    }

    /** A seat or a reservation that has leaked keeps a gang of all ranks from starting, and its rank from leaving. */
    private void checkThatAllRanksAreFree() {
        resizeTo(cluster.poolChecker.size());
        Call probe = main.call(scripts.probe(cluster.poolChecker.size()), List.of(), List.of());
        await(main::isDone, "a gang of all ranks does not start");
        check(
                probe.completion.outcome() instanceof Outcome.Value,
                "a gang of all ranks fails",
                probe.completion.outcome());
        resizeTo(1);
    }

    private void resizeTo(int ranks) {
        orders.give(new Order.Resize(ranks, true));
        await(() -> orders.areAnswered() && cluster.poolChecker.isAtRest(), "the pool does not reach its size");
    }

    private void await(BooleanSupplier condition, String breach) {
        check(
                world.runUntil(condition, LONGEST_WAIT_NANOS),
                breach,
                main.unfinished(),
                orders.unanswered,
                cluster.ranks());
    }

    private boolean isShelved(long version) {
        return ((Map<?, ?>)
                        PropertyOrFieldSupport.EXTRACTION.getValueOf("commands.residents.cache.items", host.runner()))
                .containsKey(version);
    }

    private void onAppend(Entry entry) {
        world.trace("journal", entry);

        cluster.taskChecker.onAppend(entry);
        orders.onAppend(entry);
    }

    /** That a node is set aside shows only in what the host tells the user. */
    private final class NoticeReader extends PrintStream {
        NoticeReader() {
            super(OutputStream.nullOutputStream());
        }

        @Override
        public void println(String notice) {
            world.trace("notice", notice);
            pool.slotsByNode().keySet().stream()
                    .filter(node -> notice.contains("node " + node + " is set aside"))
                    .forEach(cluster.poolChecker::onOutOfUse);
        }
    }
}
