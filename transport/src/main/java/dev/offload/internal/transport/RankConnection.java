package dev.offload.internal.transport;

/** The host's side of its connection to one rank, from the start until what it held is freed. For the host's loop. */
public interface RankConnection {
    /** Whether the rank's process has been launched, and has not asked to connect yet. */
    boolean isStarting();

    /** Whether the transport is in a blocking call for this rank's start. */
    boolean holdsUpTransport();

    /** The rank has sent something or, the first time, waits to connect. */
    void wake();

    /** The rank's process has ended, which the transport may never notice by itself. */
    void onExited();

    /** Says that the loop will not touch the link again. */
    void release();
}
