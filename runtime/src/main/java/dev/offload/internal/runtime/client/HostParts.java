package dev.offload.internal.runtime.client;

import dev.offload.internal.common.launch.Tally;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.runtime.data.HostEpoch;
import dev.offload.internal.runtime.data.HostResources;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.journal.Basis;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.multihost.Hosts;
import dev.offload.internal.runtime.pool.Ranks;
import dev.offload.internal.runtime.resume.PastRun;
import dev.offload.internal.values.Stores;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * What a host is assembled from.
 *
 * @param restarted whether the run goes on by itself, after a relaunch or a requeue
 * @param live a folder that the ranks see too, and that goes when the host does
 * @param onProgress called once, when this host first journals something that the next need not compute
 * @param relaunch ends this host for that reason, so that the next can resume the run
 * @param onClosed frees the run's folder; told whether the program finished
 */
public record HostParts(
        Settings settings,
        PoolSpec pool,
        Ranks ranks,
        Stores stores,
        PastRun past,
        Basis basis,
        boolean restarted,
        Supplier<JournalWriter> openJournal,
        Path live,
        ClassLoader loader,
        HostResources resources,
        Notices notices,
        Tally tally,
        FaultPoints faults,
        Hosts hosts,
        Runnable onProgress,
        Consumer<String> relaunch,
        HostEpoch epoch,
        Consumer<Boolean> onClosed) {}
