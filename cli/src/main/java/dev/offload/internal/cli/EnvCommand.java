package dev.offload.internal.cli;

import dev.offload.internal.launcher.OpenMpi;
import dev.offload.internal.settings.Settings;
import dev.offload.internal.settings.Words;
import java.util.Map;
import java.util.Properties;
import picocli.CommandLine.Command;

@Command(
        name = "env",
        description = "Print the shell settings for plain mpiexec. Use them with: eval \"$(offload env)\"")
final class EnvCommand implements Runnable {
    @Override
    public void run() {
        OpenMpi openMpi = OpenMpi.locate();
        boolean oneNode = Settings.resolve(Map.of(), new Properties(), System.getenv())
                .nodes()
                .isEmpty();
        System.out.println(
                "export PATH=" + Words.quote(openMpi.prefix().resolve("bin").toString()) + ":\"$PATH\"");
        System.out.println("export JDK_JAVA_OPTIONS=" + Words.quote(Words.join(openMpi.jvmFlags()))
                + "\"${JDK_JAVA_OPTIONS:+ $JDK_JAVA_OPTIONS}\"");
        if (!oneNode && OpenMpi.LOOPBACK.equals(System.getenv(OpenMpi.INTERFACES))) {
            System.out.println("unset " + OpenMpi.INTERFACES);
        }
        openMpi.variables(oneNode)
                .forEach((name, value) -> System.out.println("export " + name + "=" + Words.quote(value)));
    }
}
