package dev.offload;

import org.jspecify.annotations.Nullable;

/**
 * A host's own use of MPI, for {@link OffloadRuntime#withMpi}.
 *
 * @param <C> the communicator's class
 * @param <R> the result
 */
@FunctionalInterface
public interface MpiCall<C, R extends @Nullable Object> {
    /**
     * Calls MPI, on this thread alone.
     *
     * @param hosts all hosts of the run, each with its {@link OffloadRuntime#hostIndex} as its MPI rank
     * @throws Exception whatever MPI or the code itself throws
     */
    R call(C hosts) throws Exception;
}
