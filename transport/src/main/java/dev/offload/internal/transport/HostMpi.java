package dev.offload.internal.transport;

import dev.offload.MpiCall;
import org.jspecify.annotations.Nullable;

/** What the hosts need of MPI, without its types, which in-process runs must not load. */
public interface HostMpi {
    Class<?> communicatorType();

    /** Runs the call on this thread, while no other is in MPI. */
    <R extends @Nullable Object> R lend(MpiCall<Object, R> call) throws Exception;

    /** Fills the array with host 0's. */
    void broadcast(byte[] bytes) throws Exception;

    /** A send may return with its data still here, so MPI must be kept moving until every host has all that it awaits. */
    void setDelivering(boolean delivering);

    void setTurns(SpawnTurns turns);

    boolean reportsADeath(Throwable thrown);
}
