package dev.offload.internal.runtime.pool;

import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.protocol.Signal;
import dev.offload.internal.transport.link.Link;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The ranks as processes or as threads. Only the host's loop calls this, {@link #wake} aside, and it never blocks. */
public interface Ranks {
    interface Listener {
        void onJoined(RankId rank, Link link);

        void onSignal(RankId rank, Signal signal, long first, long second);

        /** Comes once for each spawn, when the rank and its children are gone. */
        void onEnded(RankId rank, String cause);
    }

    /** Starts a rank in the background. */
    void spawn(SpawnSpec berth);

    /** Starts ranks that can talk among themselves. */
    void spawnGang(List<SpawnSpec> members);

    void signal(RankId rank, Signal signal, long first, long second);

    void kill(RankId rank);

    /** Frees what the rank held. The host will not touch its link again. */
    void release(RankId rank);

    /** Where the rank's output is kept, if anywhere. */
    Optional<Path> log(RankId rank);

    /** Delivers what has happened, and returns how much that was. */
    int poll(Listener listener, long nowNanos);

    /** Waits until there may be something to poll, {@link #wake} is called, or the time is up. */
    void sleep(long nanos);

    void wake();

    /** Stops all ranks, and waits a bounded time for them to go. */
    void close();
}
