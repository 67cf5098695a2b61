package dev.offload.internal.run.model;

/**
 * A copy of one row of the {@link AttemptTable}: an attempt, or one member's part in a gang's. Times are nanoseconds
 * since 1970. The journal has the length of an attempt that is done; for any other, it is an estimate.
 *
 * @param rebuild whether a finished task ran again for the sake of a lost result or resident
 * @param repeats whether it is a rebuild, or follows an attempt that came to nothing
 * @param savedNanos when the task last saved its progress in it, or 0
 * @param member its place in the gang, which is 0 without one
 * @param track 0, or from 1 for a task that calls tasks and so shares its rank. Attempts on a track do not overlap.
 */
public record AttemptRow(
        long task,
        boolean rebuild,
        boolean repeats,
        int number,
        RankIncarnation rank,
        int member,
        int gangSize,
        Ending ending,
        long startNanos,
        long savedNanos,
        long endNanos,
        long sentBytes,
        int track) {

    /** The time that went into no result or save, or into making a lost result or resident again. */
    public long wastedNanos() {
        if (rebuild) {
            return nanos();
        }
        boolean cameToNothing = ending == Ending.FAILED || ending == Ending.LOST || ending == Ending.STOPPED;
        return cameToNothing ? Math.max(0, endNanos - Math.max(startNanos, savedNanos)) : 0;
    }

    public long nanos() {
        return endNanos - startNanos;
    }
}
