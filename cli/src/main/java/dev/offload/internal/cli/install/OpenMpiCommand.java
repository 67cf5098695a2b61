package dev.offload.internal.cli.install;

import dev.offload.internal.common.openmpi.OpenMpi;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bin/offload} has done the setting up, before it started this JVM. */
@Command(name = "openmpi", description = "Set up all that Offload needs of Open MPI, and print its folder.")
public final class OpenMpiCommand implements Runnable {
    @Option(names = "--one-node", description = "Do not build the launcher that runs on several nodes need.")
    boolean oneNode;

    @Override
    public void run() {
        System.out.println(OpenMpi.locate().prefix());
    }
}
