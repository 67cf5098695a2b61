package dev.offload.internal.recovery;

/**
 * What a task does with one value. The result of an input needs no use, unless the task reads only a part of it.
 *
 * @param from the value; for a resident, the version that it had at the call
 * @param to the version that the task makes, or {@link #NOTHING}
 */
public record Use(long from, long to, Access access) {
    public static final long NOTHING = 0;

    public enum Access {
        /** The task overwrites it. */
        NONE,
        /** As an object that stays on the rank, on its heap or device. Not for a gang, or a task that a task called. */
        LIVE,
        /** From the node's store. */
        STORED,
        /** The same, but only a range of it travels. */
        PART
    }

    public boolean reads() {
        return access != Access.NONE;
    }

    public boolean writes() {
        return to != NOTHING;
    }
}
