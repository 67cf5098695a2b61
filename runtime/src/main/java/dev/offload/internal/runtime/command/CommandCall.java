package dev.offload.internal.runtime.command;

import static java.util.Objects.requireNonNull;

import dev.offload.Input;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.internal.command.CommandSpec;
import dev.offload.internal.runtime.call.CallName;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskMethod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A command as the call of a task. Its arguments are the spec, the program as its caller finds it, the sources,
 * and the paths that its words may stand for. */
public final class CommandCall implements TaskInvoker, CallName.NamedByFirstArgument {
    public static final TaskMethod METHOD = new TaskMethod(
            CommandCall.class,
            0,
            "exec",
            "dev.offload.Command",
            0,
            TaskOptions.none().withRetries(0).withMaxRankDeaths(3).withKeepResult(true));

    private static final Path WORKING_FOLDER = Path.of("").toAbsolutePath();

    /** With the program's path among them, a resumed run notices another program, as it does any file that a call names. */
    public static @Nullable Object[] argumentsOf(CommandSpec command, List<Input<?>> sources) {
        Path program = command.words().get(0) instanceof String name
                ? ProgramSearch.find(name, command).orElse(null)
                : null;
        return new @Nullable Object[] {
            command, program, sources.isEmpty() ? List.of() : Input.all(sources), pathsInWords(command)
        };
    }

    @Override
    public Object invoke(int index, TaskContext context, @Nullable Object[] arguments)
            throws IOException, InterruptedException {
        CommandSpec command = (CommandSpec) requireNonNull(arguments[0]);
        return new CommandRun(command, (List<?>) requireNonNull(arguments[2]), context).run();
    }

    /** A rank looks at each text as it is, which misses those that go from another folder, or follow an equals sign. */
    private static List<String> pathsInWords(CommandSpec command) {
        Path folder = command.directory();
        String base = folder == null || folder.normalize().equals(WORKING_FOLDER) ? "" : folder + "/";
        Set<String> paths = new LinkedHashSet<>();
        for (Object word : command.words().subList(1, command.words().size())) {
            if (word instanceof String text) {
                for (String path : new String[] {text, text.substring(text.indexOf('=') + 1)}) {
                    String whole = path.startsWith("/") ? path : base + path;
                    if (!whole.equals(text)) {
                        paths.add(whole);
                    }
                }
            }
        }
        return List.copyOf(paths);
    }
}
