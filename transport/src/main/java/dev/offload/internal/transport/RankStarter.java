package dev.offload.internal.transport;

import java.util.List;

/**
 * Starts the processes of ranks. The host's loop calls it, and it never blocks.
 *
 * @param <S> what the {@link RankLinker} needs to reach one of them
 */
public interface RankStarter<S extends RankStart> {
    /**
     * Starts one rank, or the members of a gang, which can then talk among themselves. Each must be linked to, because
     * its start may wait for that.
     *
     * @return one start for each request, in order
     */
    List<S> start(List<StartRequest> requests);

    /** A count that stands still while the transport is stuck in one call. */
    long heartbeats();
}
