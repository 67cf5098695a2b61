package dev.offload.internal.runtime.protocol;

import java.nio.ByteBuffer;

/**
 * What begins a task in the ring to a rank. Parts follow, each after its length as a long: the method's name (only the
 * first time), the last save (if any), the shape of the arguments (unless they are all plain), the plain values, and
 * the result of each input.
 *
 * @param flags the bits below, and those of the fault points at which to stop
 */
public record TaskHeader(long attempt, long seed, int number, int method, int parts, int flags) {
    public static final int BYTES = 2 * Long.BYTES + 4 * Integer.BYTES;

    /** The journal outlives the host, so say which files the arguments name, and look out for changed code. */
    public static final int RESUMABLE = 1 << 20;

    /** Report the result's digest, because the result will not be kept. */
    public static final int WANTS_DIGEST = 1 << 21;

    /** The run began in journal format 1, with that format's keys and seeds. */
    public static final int FORMAT_ONE = 1 << 22;

    /** It is meant to run while the attempts that the rank has begun are waiting. */
    public static final int BESIDE_WAITING = 1 << 23;

    public static final int NAMES_METHOD = 1 << 24;
    public static final int HAS_SAVE = 1 << 25;
    public static final int HAS_SHAPE = 1 << 26;
    /** Say on the lifeline that the attempt has begun. */
    public static final int ANNOUNCE = 1 << 27;
    /** Report when the task's own code begins. */
    public static final int TIMED = 1 << 28;

    /** A {@link TaskPlan} and the versions that come with it are the first parts after the method's name. */
    public static final int HAS_PLAN = 1 << 29;
    /** It is no task, but an {@link RankRequest}. */
    public static final int ERRAND = 1 << 30;

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    public void writeTo(ByteBuffer out) {
        out.putLong(attempt)
                .putLong(seed)
                .putInt(number)
                .putInt(method)
                .putInt(parts)
                .putInt(flags);
    }

    public static TaskHeader readFrom(ByteBuffer in) {
        return new TaskHeader(in.getLong(), in.getLong(), in.getInt(), in.getInt(), in.getInt(), in.getInt());
    }
}
