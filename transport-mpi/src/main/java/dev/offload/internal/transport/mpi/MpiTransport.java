package dev.offload.internal.transport.mpi;

import dev.offload.OffloadException;
import dev.offload.internal.transport.HostConnection;
import dev.offload.internal.transport.HostMpi;
import dev.offload.internal.transport.RankLinker;
import dev.offload.internal.transport.RankStarter;
import dev.offload.internal.transport.TransportProvider;
import java.io.File;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Ranks that are spawned by MPI, each on an intercommunicator of its own. */
public final class MpiTransport implements TransportProvider<Spawn.Member> {
    /** Asked before any class of the bindings is loaded, which would exit the JVM if the library were missing. */
    @Override
    public Path libraryFolder() {
        String library = System.mapLibraryName("mpi_java");
        return Stream.of(System.getProperty("java.library.path").split(File.pathSeparator))
                .filter(path -> new File(path, library).exists())
                .map(Path::of)
                .findFirst()
                .orElseThrow(() -> new OffloadException(
                        "running under mpiexec needs the flag -Djava.library.path, with the folder of " + library
                                + ". Add it, or set the shell up with: eval \"$(offload env)\""));
    }

    @Override
    public RankStarter<Spawn.Member> starter() {
        return new MpiStarter(MpiThread.shared());
    }

    @Override
    public RankLinker<Spawn.Member> linker() {
        return MpiThread.shared();
    }

    @Override
    public HostMpi hostMpi() {
        return new MpiWorld();
    }

    @Override
    public HostConnection connectionToHost(Runnable wakeTaskThread, Runnable wakeHost) {
        return new MpiHostConnection(wakeTaskThread, wakeHost);
    }
}
