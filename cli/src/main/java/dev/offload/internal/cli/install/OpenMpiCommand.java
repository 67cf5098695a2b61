package dev.offload.internal.cli.install;

import dev.offload.internal.common.openmpi.OpenMpi;
import picocli.CommandLine.Command;

@Command(name = "openmpi", description = "Print the folder of the Open MPI that Offload uses.")
public final class OpenMpiCommand implements Runnable {
    @Override
    public void run() {
        // Now, because the nodes on which runs start may have no compiler.
        OpenMpi.provideLoopbackLibrary();
        OpenMpi.provideChildrenLibrary();
        System.out.println(OpenMpi.locate().prefix());
    }
}
