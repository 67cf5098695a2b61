package dev.offload.internal.values.wire;

/** The first frame on a connection: who is calling. The store answers with a {@link Welcome}. */
public enum Role {
    /** Followed by its session's number, or 0 for a new one. Only on the local socket. */
    CLIENT,
    HOST,
    /** Another store. */
    PEER,
    /** Only to see that the store answers. */
    PROBE
}
