package dev.offload.internal.cli.inspect;

import dev.offload.internal.run.model.RunModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code offload status}. */
@Command(name = "status", description = "Show how far a live or ended run has come.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class StatusCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The folder of the run.")
    Path dir;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Override
    public Integer call() throws IOException {
        RunModel run = RunModels.read(dir);
        long diskBytes = DiskUse.of(run.tree().ownFiles());
        try (Lines out = new Lines(spec.commandLine().getOut())) {
            if (json) {
                out.addJson(writer -> StatusJson.write(run, diskBytes, writer));
            } else {
                new StatusText(run, out).print(diskBytes);
            }
        }
        return ExitCode.OK;
    }
}
