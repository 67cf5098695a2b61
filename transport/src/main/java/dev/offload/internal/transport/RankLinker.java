package dev.offload.internal.transport;

import dev.offload.internal.common.settings.Transport;
import dev.offload.internal.transport.link.Link;

/**
 * Makes the {@link Link} to a rank, and keeps its rings moving. The host's loop calls it, and it never blocks.
 *
 * @param <S> what the {@link RankStarter} gives
 */
public interface RankLinker<S extends RankStart> {
    /** Its methods are called on the transport's thread. */
    interface Listener {
        void onLinked(Link link);

        /** The start or the link has failed. {@code reason} is the rest of the sentence "rank 3 is lost: ...". */
        void onFailed(String reason);

        /** The link will be slower than was asked for. */
        void onNoSharedMemory();

        /** There is something in the rings for the host's loop. */
        void wakeLoop();

        /** Must go past the transport, which cannot wake a process that sleeps. Any thread may call it. */
        void wakeRank();
    }

    RankConnection link(S start, Transport wanted, Listener listener);
}
