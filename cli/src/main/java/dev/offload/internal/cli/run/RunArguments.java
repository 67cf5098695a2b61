package dev.offload.internal.cli.run;

import dev.offload.OffloadException;
import dev.offload.internal.cli.text.UsageErrors;
import dev.offload.internal.launcher.RunRequest;
import java.util.List;
import picocli.CommandLine;

/** Reads the arguments of {@code offload run} where they do not come from the command line. */
public final class RunArguments {
    private RunArguments() {}

    public static RunRequest parse(List<String> arguments) {
        RunCommand run = new RunCommand();
        CommandLine parser = new CommandLine(run);
        SettingFlags.addIfWanted(parser);
        try {
            parser.setExpandAtFiles(false).setStopAtPositional(true).parseArgs(arguments.toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            throw new OffloadException(UsageErrors.describe(e));
        }
        return run.toRequest();
    }
}
