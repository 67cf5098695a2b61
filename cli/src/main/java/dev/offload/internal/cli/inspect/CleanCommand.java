package dev.offload.internal.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.cli.text.Escapes;
import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.common.launch.Epochs;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.run.folder.OwnFiles;
import dev.offload.internal.run.folder.RunTree;
import dev.offload.internal.run.model.RunModel;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code offload clean}. */
@Command(
        name = "clean",
        description = "Delete the journals and logs of finished runs. Files that Offload did not make stay.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class CleanCommand implements Callable<Integer> {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "DIR", arity = "1..*", description = "The folders of runs.")
    List<Path> dirs;

    @Option(names = "--unfinished", description = "Also delete a run that has failed, or could be resumed.")
    boolean unfinished;

    @Option(names = "--dry-run", description = "Only say how much would be freed.")
    boolean dryRun;

    /** Goes on after a folder that it refuses, as rm does. */
    @Override
    public Integer call() {
        int status = ExitCode.OK;
        long freed = 0;
        for (Path dir : dirs) {
            try {
                freed += clean(dir);
            } catch (OffloadException | IOException e) {
                String problem =
                        e instanceof IOException ? "cannot clean " + dir + ": " + e : String.valueOf(e.getMessage());
                spec.commandLine()
                        .getErr()
                        .println(Notice.error(Escapes.printable(problem)).line());
                status = ExitCode.SOFTWARE;
            }
        }
        if (dirs.size() > 1) {
            say("In all: " + freedWords(freed) + ".");
        }
        return status;
    }

    private long clean(Path dir) throws IOException {
        RunTree tree = RunTree.at(dir);
        if (tree.isPartOfAnother()) {
            throw new OffloadException(dir + " is only a part of a run. Name " + runAround(dir) + ".");
        }
        if (RunModels.isLive(tree)) {
            throw new OffloadException("the run in " + dir + " is live. Wait for it to end, or stop it.");
        }
        long bytes;
        // Held from the look to the deletion, so that nothing can resume the run in between.
        Closeable lock = dryRun ? () -> {} : tree.lock();
        try (lock) {
            RunModel.State state =
                    unfinished ? RunModel.State.FINISHED : RunModels.read(dir).stateOnDisk();
            if (state != RunModel.State.FINISHED) {
                throw new OffloadException(
                        dir + " is kept: " + state.words + ". To delete it all the same, add --unfinished.");
            }
            List<OwnFiles.Item> files = tree.ownFiles();
            bytes = DiskUse.of(files);
            if (!dryRun) {
                for (OwnFiles.Item file : files) {
                    delete(file.path());
                }
            }
        }
        say(dir + ": " + freedWords(bytes) + "." + (dryRun || removeIfEmpty(dir) ? "" : " Other files remain in it."));
        return bytes;
    }

    private static Path runAround(Path part) throws IOException {
        Path run = requireNonNull(part.toRealPath().getParent());
        return run.endsWith(Epochs.FOLDER) ? requireNonNull(run.getParent()) : run;
    }

    /** Returns whether it was empty. A link's target and the working folder stay, because something points to them. */
    private static boolean removeIfEmpty(Path dir) throws IOException {
        Path real = dir.toRealPath();
        boolean empty = FileUtils.isEmptyDirectory(real.toFile());
        if (empty && !Files.isSymbolicLink(dir) && !real.equals(Path.of("").toRealPath())) {
            delete(real);
        }
        return empty;
    }

    private static void delete(Path path) throws IOException {
        try {
            Files.deleteIfExists(path);
        } catch (DirectoryNotEmptyException holdsFilesOfTheUser) {
            // They stay, and so does the folder.
        }
    }

    private String freedWords(long bytes) {
        return (dryRun ? "would free " : "freed ") + Phrases.bytes(bytes);
    }

    private void say(String line) {
        spec.commandLine().getOut().println(Escapes.printable(line));
    }
}
