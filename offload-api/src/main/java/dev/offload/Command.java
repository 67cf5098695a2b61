package dev.offload;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.command.CommandSpec;
import dev.offload.internal.command.CommandSpec.Kind;
import dev.offload.internal.command.CommandSpec.Link;
import dev.offload.internal.command.CommandSpec.Output;
import dev.offload.internal.command.CommandSubmitter;
import dev.offload.internal.settings.Words;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A program to run as a task, with {@link OffloadRuntime#exec} or {@link TaskContext#exec}. Immutable.
 *
 * <pre>{@code
 * Task<CommandResult> run = runtime.exec(Command.of("lmp", "-in", deck).mpi(4).stdout(log));
 * Task<CommandResult> plot = runtime.exec(Command.of("python3", script, log, "-o", picture).input(run).output(picture));
 * }</pre>
 *
 * <p>No shell sees the words. The program runs in an empty scratch folder, with the environment of the shell that started the
 * run. A status other than 0 fails the task. A resumed run runs it again if the program's file, an input, a file that a word
 * names, or an output has changed.
 */
public final class Command {
    private final List<Object> words = new ArrayList<>();
    private final List<Input<?>> sources = new ArrayList<>();
    private final Map<String, String> environment = new TreeMap<>();
    private final List<Link> inputs = new ArrayList<>();
    private final List<Output> outputs = new ArrayList<>();
    private final Set<Integer> allowedStatuses = new TreeSet<>();
    private @Nullable Path directory;
    private @Nullable Object stdin;
    private int processes;
    private List<String> launcher = List.of();

    private Command() {}

    /**
     * The program, and then its arguments. A program without a slash in its name is looked for on the {@code PATH}.
     *
     * @param words each is a text, a number or a boolean; a {@code Path} or a {@code File}, which the program gets as an
     *     absolute path; an {@link InputFile}; or a task that returns one of these, or that is a command with one output. A
     *     list stands for its elements.
     * @throws IllegalArgumentException for any other word, or for none
     */
    public static Command of(Object... words) {
        return of(Arrays.asList(words));
    }

    /** The same, from a list. */
    public static Command of(List<?> words) {
        Command command = new Command();
        words.forEach(command::addWord);
        if (command.words.isEmpty() || command.words.get(0).equals("")) {
            throw new IllegalArgumentException("a command needs the name of a program");
        }
        return command;
    }

    /** Sets an environment variable. */
    public Command env(String name, String value) {
        if (!name.matches("[A-Za-z_]\\w*")) {
            throw new IllegalArgumentException("'" + name + "' is not the name of a variable");
        }
        return with(copy -> copy.environment.put(name, checked(value)));
    }

    /** Has the program run in this folder, which must exist, and not in its scratch folder. */
    public Command directory(Path folder) {
        return with(copy -> copy.directory = folder.toAbsolutePath());
    }

    /** Gives the program this text, in UTF-8, as its standard input. By default that is empty. */
    public Command stdin(String text) {
        return with(copy -> copy.stdin = requireNonNull(text, "text"));
    }

    /** Gives it this file as its standard input. */
    public Command stdin(Path file) {
        return stdin(Input.of(InputFile.of(file)));
    }

    /** Gives it the one file of another task as its standard input. */
    public Command stdin(Input<?> file) {
        return with(copy -> copy.stdin = copy.addSource(file));
    }

    /**
     * Declares a file or a folder that the program reads. The scratch folder gets a link to it: at the same path if that is
     * relative, and else under its name.
     */
    public Command input(Path file) {
        return input(InputFile.of(file));
    }

    /** The same. */
    public Command input(InputFile file) {
        return input(Input.of(file));
    }

    /**
     * Has the command wait for another task, and declares that task's files as inputs: the outputs of a command, or what
     * a task returns as an {@link InputFile} or a {@code Path}, or as a list of these.
     */
    public Command input(Input<?> files) {
        return with(copy -> copy.inputs.add(new Link("", copy.addSource(files))));
    }

    /** Declares an input that the program expects under this name in its scratch folder. */
    public Command input(String name, Path file) {
        return input(name, Input.of(InputFile.of(file)));
    }

    /** The same, for the one file of another task. */
    public Command input(String name, Input<?> file) {
        return with(copy -> copy.inputs.add(new Link(inside(name), copy.addSource(file))));
    }

    /**
     * Declares a file that the program writes. It appears, whole, only if the command succeeds. A word that names it, alone or
     * after an equals sign, is replaced by a temporary path, and what the program writes beside that appears too. If no word
     * names it, the program is to write a file of its name in the working folder.
     */
    public Command output(Path target) {
        return withOutput(Kind.FILE, "", target);
    }

    /** Declares a file or a folder that the program writes under this name in its working folder. */
    public Command output(String name, Path target) {
        return withOutput(Kind.FILE, inside(name), target);
    }

    /** As {@link #output(Path)}, for a folder that the program expects to find, and fills. */
    public Command outputFolder(Path target) {
        return withOutput(Kind.FOLDER, "", target);
    }

    /** Makes the standard output an output file. */
    public Command stdout(Path target) {
        return withOutput(Kind.STDOUT, "", target);
    }

    /** Makes the standard error an output file, which may be that of the standard output. */
    public Command stderr(Path target) {
        return withOutput(Kind.STDERR, "", target);
    }

    /** Lets these exit statuses count as success, besides 0. */
    public Command allowStatus(int... statuses) {
        return with(copy -> IntStream.of(statuses).forEach(copy.allowedStatuses::add));
    }

    /**
     * Runs the program as an MPI job of its own, on this many of the run's slots, which may be on several nodes. Each process
     * holds the cores, memory and GPUs that the task's options name. When one process dies, all are ended.
     */
    public Command mpi(int processes) {
        if (processes < 1) {
            throw new IllegalArgumentException("an MPI job needs 1 process or more, not " + processes);
        }
        return with(copy -> copy.processes = processes);
    }

    /**
     * Has another launcher than Offload's {@code mpiexec} start the {@linkplain #mpi MPI job}, such as {@code "srun"} or the
     * {@code mpiexec} of the program's own MPI. Offload adds the flags for the number of processes and their nodes, unless a
     * word has {@code {n}}, {@code {hosts}} or {@code {hostfile}} in it, which it then fills in.
     */
    public Command launcher(String program, String... arguments) {
        return with(copy -> copy.launcher = Stream.concat(Stream.of(program), Stream.of(arguments))
                .map(Command::checked)
                .toList());
    }

    @Override
    public String toString() {
        return Words.join(words.stream()
                .map(word -> word instanceof Integer ? "…" : word.toString())
                .toList());
    }

    Task<CommandResult> submitTo(Object caller, TaskOptions options) {
        if (processes == 0 && !launcher.isEmpty()) {
            throw new IllegalArgumentException("the command " + this + " has a launcher, so it needs mpi(n) too");
        }
        CommandSpec spec = new CommandSpec(
                List.copyOf(words),
                new TreeMap<>(environment),
                directory,
                stdin,
                List.copyOf(inputs),
                List.copyOf(outputs),
                List.copyOf(allowedStatuses),
                processes,
                launcher);
        return ((CommandSubmitter) caller).submit(spec, List.copyOf(sources), options);
    }

    private void addWord(@Nullable Object word) {
        if (word instanceof CharSequence
                || word instanceof Number
                || word instanceof Boolean
                || word instanceof Character) {
            words.add(checked(word.toString()));
        } else if (word instanceof Path path) {
            words.add(path.toAbsolutePath());
        } else if (word instanceof File file) {
            addWord(file.toPath());
        } else if (word instanceof InputFile || word instanceof Input) {
            words.add(addSource(word instanceof Input<?> input ? input : Input.of(word)));
        } else if (word instanceof List<?> list) {
            list.forEach(this::addWord);
        } else {
            throw new IllegalArgumentException("word " + (words.size() + 1) + " of a command is "
                    + (word == null ? "null" : "a " + word.getClass().getTypeName())
                    + ", and not a text, a number, a path or a task");
        }
    }

    private int addSource(Input<?> source) {
        sources.add(requireNonNull(source, "input"));
        return sources.size() - 1;
    }

    private Command withOutput(Kind kind, String name, Path target) {
        Path absolute = target.toAbsolutePath().normalize();
        if (absolute.getFileName() == null) {
            throw new IllegalArgumentException(target + " cannot be an output");
        }
        return with(copy -> {
            copy.outputs.removeIf(earlier -> earlier.kind() == kind && (kind == Kind.STDOUT || kind == Kind.STDERR));
            copy.outputs.add(new Output(kind, name, absolute));
        });
    }

    private Command with(Consumer<Command> change) {
        Command copy = new Command();
        copy.words.addAll(words);
        copy.sources.addAll(sources);
        copy.environment.putAll(environment);
        copy.inputs.addAll(inputs);
        copy.outputs.addAll(outputs);
        copy.allowedStatuses.addAll(allowedStatuses);
        copy.directory = directory;
        copy.stdin = stdin;
        copy.processes = processes;
        copy.launcher = launcher;
        change.accept(copy);
        return copy;
    }

    private static String checked(String word) {
        if (word.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("a command cannot have the character NUL in a word or a variable");
        }
        return word;
    }

    private static String inside(String name) {
        Path path = Path.of(name).normalize();
        if (path.isAbsolute() || path.startsWith("..") || path.toString().isEmpty()) {
            throw new IllegalArgumentException("'" + name + "' is not a name inside the working folder");
        }
        return path.toString();
    }
}
