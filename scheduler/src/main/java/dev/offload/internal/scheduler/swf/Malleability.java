package dev.offload.internal.scheduler.swf;

import dev.offload.internal.scheduler.Job;
import dev.offload.internal.scheduler.Machine;
import dev.offload.internal.scheduler.Speedup;

/**
 * What a trace does not say: which of its jobs can change size, and how. Sizes are multiples of the size in the trace.
 *
 * @param fraction the chance that a job is malleable. With one seed, a higher fraction only adds jobs.
 */
public record Malleability(double fraction, long seed, double min, double preferred, double max, Speedup speedup) {
    public static final Malleability DEFAULTS = new Malleability(1, 1, 0.25, 1, 4, Speedup.LINEAR);

    public Malleability {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("the malleable fraction must be from 0 to 1, not " + fraction);
        }
        if (!(min > 0 && min <= preferred && preferred <= max && min <= 1 && max >= 1)) {
            throw new IllegalArgumentException(
                    "sizes must be above 0, in rising order, and span 1, not " + min + "," + preferred + "," + max);
        }
    }

    /** The least size may be part of a node, so that a job of one node can lend. */
    Job.Sizes sizesOf(int slots, Machine machine) {
        return new Job.Sizes(
                scale(slots, min, machine),
                machine.inWholeNodes(scale(slots, preferred, machine)),
                machine.inWholeNodes(scale(slots, max, machine)));
    }

    private static int scale(int slots, double factor, Machine machine) {
        // In binary, 100 * 0.07 is just over 7.
        return (int) Math.max(1, Math.min(machine.slots(), Math.ceil(slots * factor - 1e-9)));
    }
}
