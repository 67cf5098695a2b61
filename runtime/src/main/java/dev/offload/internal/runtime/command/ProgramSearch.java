package dev.offload.internal.runtime.command;

import static java.util.Objects.requireNonNullElse;

import dev.offload.internal.command.CommandSpec;
import dev.offload.internal.common.launch.ShellVariables;
import java.io.File;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a program's file, as a shell does. */
final class ProgramSearch {
    /** The launchers put Open MPI's folder first in this process's own. */
    private static final String SHELLS_PATH = Stream.of(
                    System.getenv(ShellVariables.SHELL + "PATH"), System.getenv("PATH"), "/usr/bin:/bin")
            .filter(Objects::nonNull)
            .findFirst()
            .orElseThrow();

    private ProgramSearch() {}

    /** A name with a slash in it is not searched for, and need not exist. */
    static Optional<Path> find(String name, CommandSpec command) {
        Path base = requireNonNullElse(command.directory(), Path.of("")).toAbsolutePath();
        if (name.contains("/")) {
            return Optional.of(base.resolve(name));
        }
        for (String folder : pathOf(command).split(":", -1)) {
            File file = base.resolve(folder).resolve(name).toFile();
            if (file.isFile() && file.canExecute()) {
                return Optional.of(file.toPath());
            }
        }
        return Optional.empty();
    }

    static String require(String name, CommandSpec command) {
        File file = find(name, command)
                .orElseThrow(() -> new CommandFailure(
                        "cannot find the program " + name + " on the PATH, which is " + pathOf(command)))
                .toFile();
        if (!file.exists()) {
            throw new CommandFailure("cannot find the program " + file);
        }
        if (!file.isFile() || !file.canExecute()) {
            throw new CommandFailure("cannot run the program " + file + ", which is not an executable file");
        }
        return file.toString();
    }

    private static String pathOf(CommandSpec command) {
        return command.environment().getOrDefault("PATH", SHELLS_PATH);
    }
}
