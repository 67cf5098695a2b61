package dev.offload.internal.cli.steer;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.ExitStatus;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.recovery.Order;
import dev.offload.internal.runtime.control.ControlClient;
import dev.offload.internal.runtime.control.NoHostException;
import dev.offload.internal.settings.Setting;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The run that a command steers. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class LiveRun {
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(
            names = "--dir",
            paramLabel = "PATH",
            defaultValue = "${env:OFFLOAD_DIR}",
            description = "The folder of the run. Default: OFFLOAD_DIR.")
    @Nullable
    Path dir;

    /** Returns the command's exit status. */
    int order(Order order, String whenDone) {
        ControlClient client = new ControlClient(checkedFolder());
        try {
            client.send(order);
            command.commandLine().getOut().println(whenDone);
            return CommandLine.ExitCode.OK;
        } catch (OffloadException refused) {
            return fail(refused, CommandLine.ExitCode.SOFTWARE);
        } catch (NoHostException e) {
            return fail(e, ExitStatus.RESUMABLE);
        }
    }

    private int fail(Exception cause, int status) {
        command.commandLine()
                .getErr()
                .println(Notice.error(String.valueOf(cause.getMessage())).line());
        return status;
    }

    private Path checkedFolder() {
        if (dir == null || dir.toString().isBlank()) {
            throw new OffloadException("name the run's folder with --dir, or in " + Setting.DIR.variable());
        }
        if (!Files.isDirectory(dir)) {
            throw new OffloadException("there is no folder " + dir + ". Name the one that the run was given as --dir.");
        }
        if (!Files.isWritable(dir)) {
            throw new OffloadException("only the owner of " + dir + " can steer the run in it");
        }
        return dir;
    }
}
