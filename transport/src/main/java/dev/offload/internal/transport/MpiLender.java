package dev.offload.internal.transport;

import org.jspecify.annotations.Nullable;

/** Lets a gang's task use the MPI of its rank, which otherwise carries the link to the host. One has it at a time. */
public interface MpiLender {
    /** For ranks that are threads. */
    MpiLender NONE = new MpiLender() {};

    /** Returns the gang's communicator for one task. All members call this together. */
    default @Nullable Object lend() {
        return null;
    }

    /** Runs something that needs the link, on the task's thread. */
    default void withLink(Runnable exchange) {
        exchange.run();
    }

    /** Does nothing if nothing is lent. */
    default void takeBack() {}
}
