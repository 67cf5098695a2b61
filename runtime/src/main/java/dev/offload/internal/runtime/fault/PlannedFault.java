package dev.offload.internal.runtime.fault;

import dev.offload.internal.common.fault.FaultAction;
import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.common.fault.FaultSpec;
import dev.offload.internal.common.fault.FaultTally;
import dev.offload.internal.common.launch.LaunchFolder;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A fault of the plan, and how far it has got. Its firings are counted across the host's restarts. */
final class PlannedFault {
    private static final long NEVER = Long.MAX_VALUE;

    final FaultSpec spec;
    private final int index;
    private final LaunchFolder launch;
    private long fired;
    private long dueAtNanos = NEVER;

    PlannedFault(int index, FaultSpec spec, LaunchFolder launch) {
        this.index = index;
        this.spec = spec;
        this.launch = launch;
        fired = FaultTally.firings(launch, index);
    }

    /** Delays run from here. Those of {@code every} are exponential, as between independent failures. */
    void startClock(long nowNanos) {
        if (spec.after() != null) {
            dueAtNanos = nowNanos + spec.after().toNanos();
        } else if (spec.every() != null) {
            dueAtNanos =
                    nowNanos + (long) (random().nextExponential() * spec.every().toNanos());
        }
    }

    /** The same for the same seed and firing, whichever host asks. */
    SplittableRandom random() {
        return new SplittableRandom(new SplittableRandom(spec.seed()).nextLong() + fired);
    }

    boolean isArmed(long nowNanos) {
        return fired < spec.times() && (!spec.isTimed() || (dueAtNanos != NEVER && nowNanos - dueAtNanos >= 0));
    }

    /** Where a rank must stop for it. A timed slow-down waits for the next task. */
    @Nullable
    FaultPoint point() {
        return spec.point() == null && spec.action() == FaultAction.SLOW_RANK ? FaultPoint.TASK_START : spec.point();
    }

    boolean matches(FaultPoints.Subject task) {
        String method = spec.method();
        return (method == null || ("." + task.method()).endsWith("." + method))
                && (spec.call() == 0 || spec.call() == task.call())
                && (spec.attempt() == 0 || spec.attempt() == task.attempt());
    }

    boolean matchesSpawn(long spawn) {
        return spec.spawn() == 0 || spec.spawn() == spawn;
    }

    /** Comes before the deed, which the host may not survive. */
    void recordFiring(long nowNanos) {
        fired++;
        launch.add(LaunchFolder.Fact.FAULTS_FIRED, index);
        startClock(nowNanos);
    }
}
