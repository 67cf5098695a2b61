package dev.offload.internal.cli.install;

import dev.offload.internal.common.nodes.MpiInterfaces;
import dev.offload.internal.common.nodes.SchedulerJob;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.common.openmpi.NetworkVariables;
import dev.offload.internal.common.openmpi.OpenMpi;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.settings.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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
        Optional<SchedulerJob> job = SchedulerJob.of(System.getenv());
        // In a scheduler's job, a plain mpiexec starts a daemon on each of the job's nodes.
        Settings settings = Settings.resolve(Map.of(), new Properties(), System.getenv());
        List<String> nodes = Stream.concat(
                        settings.nodeNames().stream(), job.stream().flatMap(found -> found.nodeNames().stream()))
                .distinct()
                .toList();
        ThisNode.learnNames(nodes);
        boolean oneNode = nodes.stream().allMatch(ThisNode::isNamed);
        Map<String, String> variables = openMpi.variables(oneNode);
        new NetworkVariables(settings, openMpi).applyTo(variables, oneNode);
        if (!oneNode) {
            variables.putAll(MpiInterfaces.variablesForShell(
                    nodes, settings.text(Setting.INTERFACE), System.getenv(), openMpi.prefix()));
        }
        job.ifPresent(found -> found.forPlainMpiexec().applyTo(variables));
        variables.put(OpenMpi.LAUNCHER, Installation.script("openmpi/prterun").toString());
        System.out.println(
                "export PATH=" + Words.quote(openMpi.prefix().resolve("bin").toString()) + ":\"$PATH\"");
        System.out.println("export JDK_JAVA_OPTIONS=" + Words.quote(Words.join(openMpi.jvmFlags()))
                + "\"${JDK_JAVA_OPTIONS:+ $JDK_JAVA_OPTIONS}\"");
        if (!oneNode && MpiInterfaces.LOOPBACK.equals(System.getenv(MpiInterfaces.INCLUDE))) {
            System.out.println("unset " + MpiInterfaces.INCLUDE);
        }
        MpiInterfaces.leftIn(System.getenv()).forEach(name -> System.out.println("unset " + name));
        variables.forEach((name, value) -> System.out.println("export " + name + "=" + Words.quote(value)));
    }
}
