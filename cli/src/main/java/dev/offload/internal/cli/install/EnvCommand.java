package dev.offload.internal.cli.install;

import dev.offload.internal.common.nodes.NodeSlots;
import dev.offload.internal.common.nodes.SlurmJob;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.common.openmpi.OpenMpi;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.settings.Words;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(
        name = "env",
        description = "Print the shell settings for plain mpiexec. Use them with: eval \"$(offload env)\"")
public final class EnvCommand implements Runnable {
    @Override
    public void run() {
        OpenMpi openMpi = OpenMpi.locate();
        // In a Slurm job, a plain mpiexec starts a daemon on each of the job's nodes.
        boolean oneNode = Stream.concat(
                        Settings.resolve(Map.of(), new Properties(), System.getenv()).nodes().stream()
                                .map(NodeSlots::name),
                        SlurmJob.of(System.getenv()).stream().flatMap(job -> job.nodeNames().stream()))
                .allMatch(ThisNode::isNamed);
        Map<String, String> variables = openMpi.variables(oneNode);
        variables.put(OpenMpi.LAUNCHER, Installation.script("openmpi/prterun").toString());
        System.out.println(
                "export PATH=" + Words.quote(openMpi.prefix().resolve("bin").toString()) + ":\"$PATH\"");
        System.out.println("export JDK_JAVA_OPTIONS=" + Words.quote(Words.join(openMpi.jvmFlags()))
                + "\"${JDK_JAVA_OPTIONS:+ $JDK_JAVA_OPTIONS}\"");
        if (!oneNode && OpenMpi.LOOPBACK.equals(System.getenv(OpenMpi.INTERFACES))) {
            System.out.println("unset " + OpenMpi.INTERFACES);
        }
        variables.forEach((name, value) -> System.out.println("export " + name + "=" + Words.quote(value)));
    }
}
