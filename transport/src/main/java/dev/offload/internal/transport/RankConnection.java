package dev.offload.internal.transport;

/** The host's side of its connection to one rank, from the start until what it held is freed. For the host's loop. */
public interface RankConnection {
    /** False once the link is made, has failed, or is cancelled. */
    boolean isConnecting();

    /** The rank has sent something. */
    void wake();

    /** Says that the loop will not touch the link again. */
    void release();
}
