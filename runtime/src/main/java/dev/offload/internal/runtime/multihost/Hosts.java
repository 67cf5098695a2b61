package dev.offload.internal.runtime.multihost;

import dev.offload.MpiCall;
import dev.offload.OffloadException;
import dev.offload.internal.common.nodes.HostShare;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.transport.HostMpi;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A runtime's dealings with the run's other hosts. This class is for a host that has none. */
public class Hosts {
    private final @Nullable HostMpi mpi;
    private volatile @Nullable Thread borrower;

    /** {@code mpi} is null where ranks are threads. */
    public Hosts(@Nullable HostMpi mpi) {
        this.mpi = mpi;
    }

    public HostShare share() {
        return HostShare.ALL;
    }

    @SuppressWarnings("NullAway") // It loses the nullness of R in the lambda.
    public final <C, R extends @Nullable Object> R withMpi(Class<C> type, MpiCall<C, R> call) {
        if (mpi == null) {
            throw new OffloadException("withMpi needs MPI, and this run is in-process. Start it with `offload run`, or"
                    + " call withMpi only if hostCount() is above 1.");
        }
        if (!type.isAssignableFrom(mpi.communicatorType())) {
            throw new IllegalArgumentException(
                    "withMpi lends an " + mpi.communicatorType().getName() + ", not " + type.getName());
        }
        refuseInsideMpi("withMpi");
        HostMpi lender = mpi;
        try {
            return together(() -> lender.lend(world -> {
                borrower = Thread.currentThread();
                try {
                    return call.call(type.cast(world));
                } finally {
                    borrower = null;
                }
            }));
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new OffloadException("withMpi has failed on host " + share().index() + ": " + e, e);
        }
    }

    /** While MPI is lent no rank is spawned, and nothing moves between nodes, so a wait for a task might never end. */
    public final void refuseInsideMpi(String what) {
        if (Thread.currentThread().equals(borrower)) {
            throw new IllegalStateException(what + " cannot be used inside withMpi. Do that before it, or after.");
        }
    }

    /** False if the checkpoint must be left out. Otherwise {@link #checkpoint} must follow. */
    public boolean beginCheckpoint() {
        return true;
    }

    /** {@code toJournal} stores the same, durably. */
    public void checkpoint(OptionalLong nextId, Payload state, List<Entry.Kept> residents, Runnable toJournal) {
        toJournal.run();
    }

    public void onRestore(boolean found) {}

    public void onClosed(boolean finished) {}

    <R extends @Nullable Object> R together(Callable<R> call) throws Exception {
        return call.call();
    }
}
