package dev.offload.internal.cli.each;

import dev.offload.OffloadException;
import dev.offload.internal.runtime.each.EachItem.Field;
import dev.offload.internal.runtime.each.EachItem.Part;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that describe each command. Their values may have placeholders. */
final class CommandFlags {
    @Option(
            names = "--cores",
            paramLabel = "COUNT",
            description = "The cores of each command, or of each of its MPI processes.")
    @Nullable
    String cores;

    @Option(names = "--memory", paramLabel = "SIZE", description = "Its memory, such as 8g.")
    @Nullable
    String memory;

    @Option(names = "--gpus", paramLabel = "COUNT", description = "Its GPUs.")
    @Nullable
    String gpus;

    @Option(
            names = "--resource",
            paramLabel = "NAME=COUNT",
            description = "A named count that it holds, such as a licence. Repeatable.")
    List<String> resources = new ArrayList<>();

    @Option(names = "--priority", paramLabel = "NUMBER", description = "Its priority. Higher goes first.")
    @Nullable
    String priority;

    @Option(names = "--mpi", paramLabel = "COUNT", description = "Run it as an MPI job of this many processes.")
    @Nullable
    String mpi;

    @Option(
            names = "--launcher",
            paramLabel = "COMMAND",
            description = "What starts that job, such as srun. Default: Offload's mpiexec.")
    @Nullable
    String launcher;

    @Option(
            names = "--retries",
            paramLabel = "COUNT",
            description = "How often to try it again after it fails. Default: 0.")
    @Nullable
    String retries;

    @Option(names = "--timeout", paramLabel = "DURATION", description = "How long one attempt may take.")
    @Nullable
    String timeout;

    @Option(
            names = "--allow-status",
            paramLabel = "STATUS",
            description = "An exit status besides 0 that counts as success. Repeatable.")
    List<String> allowedStatuses = new ArrayList<>();

    @Option(
            names = "--input",
            paramLabel = "PATH",
            description = "A file or folder that it reads. If that changes, it runs again. Repeatable.")
    List<String> inputs = new ArrayList<>();

    @Option(
            names = "--output",
            paramLabel = "PATH",
            description = "A file that it writes, which is to appear whole. Repeatable.")
    List<String> outputs = new ArrayList<>();

    @Option(
            names = "--output-folder",
            paramLabel = "PATH",
            description = "The same, for a folder that it fills. Repeatable.")
    List<String> outputFolders = new ArrayList<>();

    @Option(names = "--stdin", paramLabel = "PATH", description = "The file for its standard input.")
    @Nullable
    String stdin;

    @Option(names = "--stdout", paramLabel = "PATH", description = "The file for its standard output.")
    @Nullable
    String stdout;

    @Option(names = "--stderr", paramLabel = "PATH", description = "The file for its standard error.")
    @Nullable
    String stderr;

    @Option(
            names = "--scratch",
            description = "Run it in an empty folder with links to its inputs, and not in the working folder.")
    boolean scratch;

    List<Part> partsWith(List<String> words) {
        if (launcher != null && mpi == null) {
            throw new OffloadException("--launcher needs --mpi too");
        }
        List<Part> parts = new ArrayList<>();
        add(Field.WORD, words, parts);
        add(Field.DIRECTORY, scratch ? null : ".", parts);
        add(Field.CORES, cores, parts);
        add(Field.MEMORY, memory, parts);
        add(Field.GPUS, gpus, parts);
        add(Field.RESOURCE, resources, parts);
        add(Field.PRIORITY, priority, parts);
        add(Field.MPI, mpi, parts);
        add(Field.LAUNCHER, launcher, parts);
        add(Field.RETRIES, retries, parts);
        add(Field.TIMEOUT, timeout, parts);
        add(Field.ALLOWED_STATUS, allowedStatuses, parts);
        add(Field.INPUT, inputs, parts);
        add(Field.OUTPUT, outputs, parts);
        add(Field.OUTPUT_FOLDER, outputFolders, parts);
        add(Field.STDIN, stdin, parts);
        add(Field.STDOUT, stdout, parts);
        add(Field.STDERR, stderr, parts);
        return parts;
    }

    private static void add(Field field, List<String> values, List<Part> parts) {
        values.forEach(value -> add(field, value, parts));
    }

    private static void add(Field field, @Nullable String value, List<Part> parts) {
        if (value != null) {
            parts.add(new Part(field, value));
        }
    }
}
