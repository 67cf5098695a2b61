package dev.offload.benchmarks.compare;

import java.util.Locale;

/** The sizes of the {@link dev.offload.benchmarks.loops.Dataflows}, which all systems are told. */
enum Dataflow {
    CHAIN(32, 32),
    SHUFFLE(256, 4),
    BROADCAST(200, 64);

    /** A quick trial's arrays are smaller by this factor. */
    static final int QUICK_DIVISOR = 16;

    private final int tasks;
    private final int length;

    Dataflow(int tasks, int mibEach) {
        this.tasks = tasks;
        length = (mibEach << 20) / Double.BYTES;
    }

    /** Runs one round. */
    double seconds(Submitter submitter, Effort effort) {
        int divisor = effort.equals(Effort.QUICK) ? QUICK_DIVISOR : 1;
        return submitter.nanos(name().toLowerCase(Locale.ROOT), tasks, length / divisor) / 1e9;
    }
}
