package dev.offload.internal.transport;

import dev.offload.OffloadException;
import java.nio.file.Path;
import java.util.ServiceLoader;

/**
 * The service through which hosts and ranks find their transport. Runs with in-process ranks never ask for it.
 *
 * @param <S> what its starter hands to its linker
 */
public interface TransportProvider<S extends RankStart> {
    static TransportProvider<?> find() {
        for (TransportProvider<?> provider :
                ServiceLoader.load(TransportProvider.class, TransportProvider.class.getClassLoader())) {
            return provider;
        }
        throw new OffloadException(
                "offload-transport-mpi is not on the class path, so no rank can be started. It comes with"
                        + " offload-runtime, and is in what `offload classpath` prints.");
    }

    /** The folder of its native library, which ranks need too. Throws if this JVM was not given one. */
    Path libraryFolder();

    /** In a host. The transport begins to set itself up, in the background. */
    RankStarter<S> starter();

    /** In a host. */
    RankLinker<S> linker();

    /** In a host. */
    HostMpi hostMpi();

    /** In a rank. {@code wakeHost} goes past the transport, which cannot wake a process that sleeps. */
    HostConnection connectionToHost(Runnable wakeTaskThread, Runnable wakeHost);
}
