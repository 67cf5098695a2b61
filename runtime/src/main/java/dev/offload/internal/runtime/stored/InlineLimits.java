package dev.offload.internal.runtime.stored;

/** How many bytes of each kind of value may ride in a message. More go to the node's store. */
public final class InlineLimits {
    /** Of a result or a save, which a record must hold. */
    public static final int RESULT_BYTES = 64 * 1024;

    /** No record holds arguments, and up to here the ring is faster than the store. */
    public static final int ARGUMENT_BYTES = 256 * 1024;

    /** Of a resident's version, which the host may keep for long, and journal many times. */
    public static final int VERSION_BYTES = 4 * 1024;

    /** Of a gang checkpoint, of which each member may fill its share. Every member of the next gang is sent all of it. */
    public static final int GANG_CHECKPOINT_BYTES = 1024 * 1024;

    private InlineLimits() {}
}
