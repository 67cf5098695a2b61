package dev.offload.internal.cli.inspect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.offload.OffloadException;
import dev.offload.internal.cli.text.Escapes;
import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.run.model.RunModel;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** What the commands that turn a run into a file share. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class Export {
    interface Format {
        void write(RunModel run, Writer out) throws IOException;
    }

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Parameters(paramLabel = "DIR", description = "The folder of the run.")
    Path dir;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where to write it.")
    @Nullable
    Path output;

    /** By default the file goes to the working folder, so that the run's stays as it is. */
    int write(String suffix, Consumer<RunModel> check, Format format) throws IOException {
        RunModel run = RunModels.read(dir);
        check.accept(run);
        JournalCommand.warnOfGaps(run, command);
        Path file = output != null ? output : Path.of(dir.toRealPath().getFileName() + suffix);
        try (Writer out = new BufferedWriter(new OutputStreamWriter(openPrivately(file), UTF_8), 1 << 16)) {
            format.write(run, out);
        } catch (IOException e) {
            throw new OffloadException("cannot write " + file + " (" + e + "). Name another file with -o.", e);
        }
        command.commandLine()
                .getErr()
                .println(Escapes.printable("Wrote " + file + " (" + Phrases.bytes(Files.size(file)) + ")."));
        return ExitCode.OK;
    }

    /** Failures' messages are in it, and those may quote tasks' arguments. A pipe or a device keeps its mode. */
    private static OutputStream openPrivately(Path file) throws IOException {
        Set<PosixFilePermission> ownerAlone = PosixFilePermissions.fromString("rw-------");
        if (Files.isRegularFile(file) && !Files.getPosixFilePermissions(file).equals(ownerAlone)) {
            Files.setPosixFilePermissions(file, ownerAlone);
        }
        return Channels.newOutputStream(Files.newByteChannel(
                file, Set.of(CREATE, TRUNCATE_EXISTING, WRITE), PosixFilePermissions.asFileAttribute(ownerAlone)));
    }
}
