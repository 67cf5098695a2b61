package dev.offload.internal.command;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@code Command} says. Its sources, which are files and other tasks' results, travel beside it, and it names them
 * by their numbers. It goes into the keys of calls, so its components are a stored format.
 *
 * @param words each is a text, an absolute {@code Path}, or the number of a source
 * @param directory null for the scratch folder
 * @param stdin a text, the number of a source, or null
 * @param processes 0 unless it is an MPI job
 * @param launcher empty for Offload's own mpiexec
 */
public record CommandSpec(
        List<Object> words,
        Map<String, String> environment,
        @Nullable Path directory,
        @Nullable Object stdin,
        List<Link> inputs,
        List<Output> outputs,
        List<Integer> allowedStatuses,
        int processes,
        List<String> launcher) {

    /** A declared input, with its name in the scratch folder. If that is empty, it has the name of its file. */
    public record Link(String name, int source) {}

    /** {@code name} is where the program writes it, from its working folder. It is empty unless the user gave one. */
    public record Output(Kind kind, String name, Path target) {}

    public enum Kind {
        FILE,
        FOLDER,
        STDOUT,
        STDERR
    }
}
