package dev.offload.internal.cli.run;

import dev.offload.internal.cli.install.Installation;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.settings.Setting;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments that name a user's program and say how to run it. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class ProgramArguments {
    @Option(
            names = {"-cp", "--class-path", "-classpath"},
            paramLabel = "PATH",
            description = "The program's class path. Offload's own is added. Default: the working folder.")
    String classPath = ".";

    @Option(names = "--jvm-flag", paramLabel = "FLAG", description = "A flag for the host's JVM. Repeatable.")
    List<String> jvmFlags = new ArrayList<>();

    @Option(
            names = "--max-restarts",
            paramLabel = "COUNT",
            description = "How often in a row to launch again without progress. Default: ${DEFAULT-VALUE}.")
    int maxRestarts = RunRequest.DEFAULT_MAX_RESTARTS;

    @Parameters(index = "0", paramLabel = "MAIN_CLASS")
    String mainClass;

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "Passed to main.")
    List<String> arguments = new ArrayList<>();

    public RunRequest toRequest(Map<Setting, String> settings) {
        RunRequest request = new RunRequest(classPath + File.pathSeparator + Installation.classPath(), mainClass);
        request.ownJars = Installation.root();
        request.settings.putAll(settings);
        request.hostJvmFlags.addAll(jvmFlags);
        request.arguments.addAll(arguments);
        request.maxRestarts = maxRestarts;
        return request;
    }
}
