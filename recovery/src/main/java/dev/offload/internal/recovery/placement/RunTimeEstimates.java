package dev.offload.internal.recovery.placement;

import dev.offload.internal.recovery.state.PendingTask;

/** How long a task will take, going by the last ones of its kind. It errs on the long side. */
public final class RunTimeEstimates {
    /** Kinds that share a place only make each other's estimates worse. */
    private static final int PLACES = 1024;

    private final long[] nanosByKind = new long[PLACES];

    public void onFinished(PendingTask task, long elapsedNanos) {
        int place = task.kind & (PLACES - 1);
        nanosByKind[place] = Math.max(Math.max(1, elapsedNanos), (nanosByKind[place] + elapsedNanos) / 2);
    }

    /** 0 if nothing is known. */
    long nanosOf(PendingTask task) {
        long seen = nanosByKind[task.kind & (PLACES - 1)];
        long timeout = task.policy.timeoutNanos();
        return timeout == 0 ? seen : seen == 0 ? timeout : Math.min(seen, timeout);
    }

    /** One that is over its time is taken to go on for as long again. */
    long nanosLeft(PendingTask task, long elapsedNanos) {
        return Math.abs(nanosByKind[task.kind & (PLACES - 1)] - elapsedNanos);
    }
}
