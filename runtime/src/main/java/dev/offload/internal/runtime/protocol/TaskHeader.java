package dev.offload.internal.runtime.protocol;

import dev.offload.internal.common.fault.FaultPoint;

/**
 * What begins a task in the ring to a rank. Its parts follow: the method's name (only the first time), the plan (if
 * any), the last save (if any), the shape of the arguments (unless they are all plain), the plain values, and the
 * result of each input.
 *
 * @param task its id in the journal, which is negative for a rebuild
 * @param number which of its task's attempts this is
 * @param flags the bits below
 * @param traps the {@linkplain FaultPoint#bit bits} of the fault points at which to stop
 */
public record TaskHeader(long attempt, long task, long seed, int number, int method, int flags, int traps) {
    /** The journal outlives the host, so say which files the arguments name, and look out for changed code. */
    public static final int RESUMABLE = 1;
    /** Report the result's digest, because the result will not be kept. */
    public static final int WANTS_DIGEST = 1 << 1;
    /** The run began in journal format 1, with that format's keys and seeds. */
    public static final int FORMAT_ONE = 1 << 2;
    /** It is meant to run while the attempts that the rank has begun are waiting. */
    public static final int BESIDE_WAITING = 1 << 3;

    public static final int NAMES_METHOD = 1 << 4;
    public static final int HAS_SAVE = 1 << 5;
    public static final int HAS_SHAPE = 1 << 6;
    /** Say on the lifeline that the attempt has begun. */
    public static final int ANNOUNCE = 1 << 7;
    /** Report when the task's own code begins. */
    public static final int TIMED = 1 << 8;
    /** A {@link TaskPlan} is the first part after the method's name. */
    public static final int HAS_PLAN = 1 << 9;
    /** Check the {@code @In} values, whatever that costs. */
    public static final int CHECK_READS = 1 << 10;

    /** The task, or one above it, has finished before, and runs again for its values. Its output files are dropped. */
    public static final int REBUILD = 1 << 11;

    /** It runs a program. */
    public static final int IS_COMMAND = 1 << 12;

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    public boolean stopsAt(FaultPoint point) {
        return (traps & point.bit()) != 0;
    }
}
