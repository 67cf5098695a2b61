package dev.offload.internal.cli;

import dev.offload.internal.launcher.OpenMpi;
import picocli.CommandLine.Command;

@Command(name = "openmpi", description = "Print the folder of the Open MPI that Offload uses.")
final class OpenMpiCommand implements Runnable {
    @Override
    public void run() {
        System.out.println(OpenMpi.locate().prefix());
    }
}
