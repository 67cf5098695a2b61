package dev.offload.internal.runtime.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.command.CommandSpec;
import dev.offload.internal.common.launch.ShellVariables;
import dev.offload.internal.common.nodes.Cpus;
import dev.offload.internal.common.nodes.Gpus;
import dev.offload.internal.recovery.resources.Shape;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Has one process of a command start with its words, its variables, its GPUs and its cores. */
final class ProgramLaunch {
    /** Java passes words in these, and puts question marks for what they lack. */
    private static final boolean PASSES_UTF_8 =
            Charset.defaultCharset().equals(UTF_8) && "UTF-8".equals(System.getProperty("sun.jnu.encoding"));

    private ProgramLaunch() {}

    static ProcessBuilder of(List<String> words, CommandSpec command, Shape shape, CommandFiles files)
            throws IOException {
        Map<String, String> variables = variablesOf(command, shape);
        if (!PASSES_UTF_8 && !(isAscii(words) && isAscii(variables.values()))) {
            return new ProcessBuilder(
                    "/bin/sh",
                    Files.writeString(files.ownFile("start"), script(words, command, shape))
                            .toString());
        }
        ProcessBuilder builder = new ProcessBuilder(bound(words, shape));
        variables.forEach((name, value) -> {
            // The first change costs a copy of the whole environment.
            if (!value.equals(System.getenv(name))) {
                builder.environment().put(name, value);
            }
        });
        return builder;
    }

    /** The same as lines for {@code sh}, in which every word is quoted. */
    static String script(List<String> words, CommandSpec command, Shape shape) {
        StringBuilder script = new StringBuilder();
        variablesOf(command, shape)
                .forEach((name, value) -> script.append("export ")
                        .append(Words.quote(name + "=" + value))
                        .append('\n'));
        return script.append("exec ")
                .append(Words.join(bound(words, shape)))
                .append('\n')
                .toString();
    }

    private static Map<String, String> variablesOf(CommandSpec command, Shape shape) {
        Map<String, String> variables = new TreeMap<>();
        if (shape.heapBytes() != 0
                || System.getenv("OMP_NUM_THREADS") == null
                || System.getenv(ShellVariables.IN_RANK) == null) {
            variables.put("OMP_NUM_THREADS", String.valueOf(shape.cores()));
        }
        variables.putAll(Gpus.variablesFor(shape.gpus()));
        variables.putAll(command.environment());
        return variables;
    }

    private static List<String> bound(List<String> words, Shape shape) {
        return shape.boundCores().isEmpty()
                ? words
                : Stream.concat(Stream.of("taskset", "-c", Cpus.join(shape.boundCores())), words.stream())
                        .toList();
    }

    private static boolean isAscii(Collection<String> texts) {
        return texts.stream().allMatch(text -> text.chars().allMatch(c -> c < 128));
    }
}
