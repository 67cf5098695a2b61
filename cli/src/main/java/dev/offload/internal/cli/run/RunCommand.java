package dev.offload.internal.cli.run;

import dev.offload.OffloadException;
import dev.offload.internal.common.fault.FaultSpec;
import dev.offload.internal.launcher.RunRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = "Run a program, or resume it, under a supervisor that launches it again if it is killed.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RunCommand implements Callable<Integer> {
    /** They are all JVMs on this node. */
    private static final int MOST_HOSTS = 256;

    @Mixin
    ProgramArguments program;

    @Mixin
    SettingFlags settings;

    @Option(
            names = "--host-processes",
            paramLabel = "COUNT",
            description = "How many hosts run main, each with its own ranks and journal. Default: ${DEFAULT-VALUE}.")
    int hostProcesses = 1;

    @Option(
            names = "--fault",
            paramLabel = "SPEC",
            description = "Inject a fault, such as 'kill-rank at task-start of Survey.image call 3'. Repeatable.")
    List<String> faults = new ArrayList<>();

    @Option(
            names = "--link-switch",
            paramLabel = "COMMAND",
            description = "For cut-link faults: a command that takes a node's name, and 'down' or 'up'.")
    @Nullable
    Path linkSwitch;

    @Option(names = "--no-progress", description = "Show neither progress nor the summary at the end.")
    boolean noProgress;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (hostProcesses < 1 || hostProcesses > MOST_HOSTS) {
            throw new OffloadException("--host-processes must be from 1 to " + MOST_HOSTS + ", not " + hostProcesses);
        }
        RunRequest request = forOneHost();
        request.hostProcesses = hostProcesses;
        return noProgress ? Foreground.run(request) : Foreground.runWithProgress(request);
    }

    /** For a job of a batch, whose slots are allotted to one host. */
    RunRequest toRequest() {
        if (hostProcesses != 1) {
            throw new OffloadException("a job cannot have --host-processes: it has one host");
        }
        return forOneHost();
    }

    private RunRequest forOneHost() {
        RunRequest request = program.toRequest(settings.given());
        request.linkSwitch = linkSwitch;
        for (String fault : faults) {
            try {
                request.faults.add(FaultSpec.parse(fault));
            } catch (IllegalArgumentException e) {
                throw new OffloadException("--fault: " + e.getMessage());
            }
        }
        return request;
    }
}
