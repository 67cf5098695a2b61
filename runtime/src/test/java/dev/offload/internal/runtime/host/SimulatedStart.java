package dev.offload.internal.runtime.host;

import static dev.offload.internal.runtime.host.SimulatedWorld.NEVER;
import static dev.offload.internal.runtime.host.SimulatedWorld.SECOND;
import static dev.offload.internal.runtime.host.SimulatedWorld.check;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.Tally;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.journal.Basis;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.resume.PastRun;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Call;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;

/** One start of the host, from reading the journal until {@code main} is done or the host dies. */
final class SimulatedStart {
    private static final Settings DEFAULTS = Settings.of(Map.of());
    /** Far more than the longest program needs on one rank, with all its replays. */
    private static final long LONGEST_RUN_NANOS = 20_000 * SECOND;

    private static final long LONGEST_HEALING_NANOS = 120 * SECOND;

    private final Notices notices = new Notices(null);
    private final SimulatedWorld world;
    private final PoolSpec pool;
    private final SimulatedDisk disk;
    private final SimulatedFuse fuse;
    private final SimulatedHost host;
    private final SimulatedCluster cluster;
    private final SimulationLedger ledger;
    private final SimulationTaskChecker taskChecker;
    private final SimulationPoolChecker poolChecker;
    private final SimulationBlameChecker blameChecker;

    SimulatedStart(SimulatedWorld world, PoolSpec pool, SimulatedDisk disk, SimulatedFuse fuse) {
        this.world = world;
        this.pool = pool;
        this.disk = disk;
        this.fuse = fuse;
        host = new SimulatedHost(world);
        ledger = new SimulationLedger(disk);
        taskChecker = new SimulationTaskChecker(world, ledger);
        poolChecker = new SimulationPoolChecker(world, pool);
        cluster = new SimulatedCluster(world, host, fuse, taskChecker, poolChecker);
        blameChecker = new SimulationBlameChecker(world, ledger, cluster);
        disk.attach(fuse, this::onAppend);
    }

    /** Returns false if the host died first. */
    boolean run(SimulatedProgram program, SimulatedFaults faults, Path scratch) {
        PrintStream standardError = System.err;
        System.setErr(new NoticeReader());
        try (PastRun past = new PastRun(disk, scratch)) {
            Basis basis = past.basisInMemory(1);
            Resumer resumer = new Resumer(past, basis, DEFAULTS, 0, false, notices, Tally.NONE);
            SimulatedMain main = new SimulatedMain(world, resumer, host, taskChecker, this::onEnded);
            Supplier<JournalWriter> journal = () -> new JournalWriter(disk.openJournal(), basis);
            host.start(pool, cluster, journal, past, resumer, NEVER, taskChecker::checkPublished);
            main.start(program);
            faults.start(cluster, host);
            check(world.runUntil(main::isDone, LONGEST_RUN_NANOS), "the run hangs", taskChecker.unfinished());
            faults.stop();
            check(
                    world.runUntil(poolChecker::isWholeAndIdle, LONGEST_HEALING_NANOS),
                    "the pool does not return to size",
                    cluster.ranks());
            return true;
        } catch (SimulatedFuse.Blown crash) {
            return false;
        } catch (OffloadException abort) {
            poolChecker.onNoRankLeft(abort.getMessage());
            return false;
        } finally {
            System.setErr(standardError);
            world.dropTimers();
        }
    }

    private void onEnded(Call call) {
        fuse.pass(SimulationBranch.CRASHED_AMID_ACTIONS);
        taskChecker.onEnded(call);
    }

    private void onAppend(Entry entry) {
        world.trace("journal", entry);
        taskChecker.onAppend(entry);
        blameChecker.onAppend(entry);
        ledger.add(entry);
    }

    /** Some of the host's decisions show only in what it tells the user. */
    private final class NoticeReader extends PrintStream {
        NoticeReader() {
            super(OutputStream.nullOutputStream());
        }

        @Override
        public void println(String notice) {
            world.trace("notice", notice);
            check(!notice.contains("damaged"), "an intact journal was called damaged", notice);
            world.markIf(notice.contains("fewer ranks"), SimulationBranch.POOL_SHRANK);
            world.markIf(notice.contains("departs from its journal"), SimulationBranch.RESUMED_WITH_CHANGED_CALL);
            pool.slotsByNode().keySet().stream()
                    .filter(node -> notice.contains("node " + node + " is set aside"))
                    .forEach(poolChecker::onSetAside);
        }
    }
}
