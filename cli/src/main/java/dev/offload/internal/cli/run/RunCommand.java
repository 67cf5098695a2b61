package dev.offload.internal.cli.run;

import dev.offload.OffloadException;
import dev.offload.internal.launcher.RunRequest;
import java.io.IOException;
import java.util.concurrent.Callable;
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

    @Mixin
    SupervisionFlags supervision;

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (hostProcesses < 1 || hostProcesses > MOST_HOSTS) {
            throw new OffloadException("--host-processes must be from 1 to " + MOST_HOSTS + ", not " + hostProcesses);
        }
        RunRequest request = program.toRequest(settings.given());
        request.hostProcesses = hostProcesses;
        return supervision.run(request, launch -> {});
    }

    /** For a job of a batch, whose slots are allotted to one host. */
    RunRequest toRequest() {
        if (hostProcesses != 1) {
            throw new OffloadException("a job cannot have --host-processes: it has one host");
        }
        RunRequest request = program.toRequest(settings.given());
        supervision.applyTo(request);
        return request;
    }
}
