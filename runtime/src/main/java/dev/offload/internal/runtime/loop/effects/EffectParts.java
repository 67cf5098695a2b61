package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.recovery.PoolSpec;
import dev.offload.internal.runtime.data.HostStorage;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.log.Notices;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Backpressure;
import dev.offload.internal.runtime.submission.CalledMethods;
import dev.offload.internal.runtime.submission.CommandQueue;
import dev.offload.internal.runtime.submission.HostValueIds;
import dev.offload.internal.runtime.submission.UnseenFailures;
import dev.offload.internal.values.Stores;
import java.util.function.Consumer;

/**
 * What the loop is given to carry effects out with.
 *
 * @param heapBytes its budgets are shares of this
 * @param onProgress called once, when this host first journals something that the next need not compute
 * @param relaunch ends this host for that reason, so that the next can resume the run
 */
public record EffectParts(
        Settings settings,
        PoolSpec pool,
        HostStorage storage,
        Stores stores,

        HostValueIds valueIds,
        CommandQueue commands,
        Resumer resumer,
        CalledMethods methods,
        Backpressure backpressure,
        UnseenFailures unseenFailures,
        Notices notices,
        FaultPoints faults,
        ClassLoader loader,
        long heapBytes,
        Runnable onProgress,
        Consumer<String> relaunch) {}
