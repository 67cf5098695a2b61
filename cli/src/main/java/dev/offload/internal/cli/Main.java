package dev.offload.internal.cli;

import dev.offload.OffloadException;
import dev.offload.internal.cli.batch.BatchCommand;
import dev.offload.internal.cli.inspect.CleanCommand;
import dev.offload.internal.cli.inspect.JournalCommand;
import dev.offload.internal.cli.inspect.ReportCommand;
import dev.offload.internal.cli.inspect.StatusCommand;
import dev.offload.internal.cli.inspect.TraceCommand;
import dev.offload.internal.cli.install.CompletionCommand;
import dev.offload.internal.cli.install.DoctorCommand;
import dev.offload.internal.cli.install.NewCommand;
import dev.offload.internal.cli.install.Version;
import dev.offload.internal.cli.simulate.SimulateCommand;
import dev.offload.internal.cli.steer.DrainCommand;
import dev.offload.internal.cli.steer.MigrateCommand;
import dev.offload.internal.cli.steer.ResizeCommand;
import dev.offload.internal.launch.Notice;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code offload} command. */
@Command(
        name = "offload",
        description = "Runs Java tasks on MPI ranks, and keeps them going through faults.",
        subcommands = {
            RunCommand.class,
            ChaosCommand.class,
            StatusCommand.class,
            JournalCommand.class,
            ReportCommand.class,
            TraceCommand.class,
            CleanCommand.class,
            ResizeCommand.class,
            MigrateCommand.class,
            DrainCommand.class,
            BatchCommand.class,
            SimulateCommand.class,
            DemoCommand.class,
            ClassPathCommand.class,
            EnvCommand.class,
            OpenMpiCommand.class,
            NewCommand.class,
            DoctorCommand.class,
            CompletionCommand.class
        },
        scope = CommandLine.ScopeType.INHERIT,
        usageHelpAutoWidth = true,
        sortOptions = false)
public final class Main {
    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @CommandLine.Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show Offload's version.")
    boolean version;

    public static void main(String[] args) {
        System.exit(commandLine().execute(args));
    }

    static CommandLine commandLine() {
        CommandLine command = new CommandLine(new Main());
        // Not in the annotation, or each subcommand would inherit the version, and read it at every start.
        command.getCommandSpec().versionProvider(new Version());
        command.getSubcommands().values().forEach(SettingFlags::addIfWanted);
        // What follows the main class is the program's, word for word.
        return command.setExpandAtFiles(false)
                .setStopAtPositional(true)
                .setParameterExceptionHandler((e, args) -> {
                    String name = e.getCommandLine().getCommandSpec().qualifiedName();
                    e.getCommandLine()
                            .getErr()
                            .println(Notice.error(Mistakes.describe(e) + "\nSee: " + name + " --help")
                                    .line());
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((e, failed, parsed) -> {
                    if (!(e instanceof OffloadException)) {
                        throw e;
                    }
                    failed.getErr()
                            .println(
                                    Notice.error(String.valueOf(e.getMessage())).line());
                    return CommandLine.ExitCode.USAGE;
                });
    }
}
