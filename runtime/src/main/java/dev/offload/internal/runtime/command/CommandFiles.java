package dev.offload.internal.runtime.command;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.offload.CommandResult;
import dev.offload.InputFile;
import dev.offload.TaskContext;
import dev.offload.internal.command.CommandSpec;
import dev.offload.internal.command.CommandSpec.Kind;
import dev.offload.internal.command.CommandSpec.Link;
import dev.offload.internal.command.CommandSpec.Output;
import dev.offload.internal.run.files.FileReplacement;
import dev.offload.internal.run.files.FileState;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of one attempt of a command: what its words name, the links to its inputs, and where its outputs are found. */
final class CommandFiles {
    private final CommandSpec command;
    private final List<?> sources;
    private final TaskContext context;

    /** Asked only when it is needed, because making it costs a short command a tenth of its time. */
    private final Supplier<Path> scratch;

    private final Set<Output> namedByWord = new HashSet<>();

    /** How the places looked beforehand at which a program may write an output, so that an old file is not taken for it. */
    private final Map<Path, FileState> before = new HashMap<>();

    CommandFiles(CommandSpec command, List<?> sources, TaskContext context, Supplier<Path> scratch) {
        this.command = command;
        this.sources = sources;
        this.context = context;
        this.scratch = scratch;
    }

    Path workingFolder() {
        return Objects.requireNonNullElseGet(command.directory(), scratch);
    }

    /** Makes all ready for the program, and returns its words. */
    List<String> prepare() throws IOException {
        if (command.directory() == null) {
            linkInputs();
        } else if (!Files.isDirectory(workingFolder())) {
            throw new CommandFailure("cannot find its working folder " + workingFolder());
        }
        List<String> words = new ArrayList<>();
        for (Object word : command.words()) {
            if (word instanceof Integer source) {
                addWords(sources.get(source), words);
            } else {
                words.add(words.isEmpty() ? word.toString() : withStagedOutput(word.toString()));
            }
        }
        for (Output output : written()) {
            if (output.kind() == Kind.FOLDER) {
                Files.createDirectories(
                        namedByWord.contains(output) ? context.outputFile(output.target()) : placeOf(output));
            }
            Stream.of(placeOf(output), output.target())
                    .forEach(place -> before.put(place, FileState.ofFileOrFolder(place)));
        }
        return words;
    }

    /** Null for none. */
    @Nullable
    Path standardInput() throws IOException {
        if (command.stdin() instanceof String text) {
            return Files.writeString(ownFile("stdin"), text);
        }
        return command.stdin() instanceof Integer source ? onlyFileOf(sources.get(source)) : null;
    }

    /** Where to write the stream, if it is an output. */
    @Nullable
    Path fileFor(Kind stream) {
        for (Output output : command.outputs()) {
            if (output.kind() == stream) {
                return context.outputFile(output.target());
            }
        }
        return null;
    }

    /** A file of Offload's own in the scratch folder. */
    Path ownFile(String name) {
        return scratch.get().resolve(".offload-" + name);
    }

    /** Hands the outputs to the attempt, and returns their targets. */
    List<Path> collect(CommandContext attempt) throws IOException {
        for (Output output : written()) {
            Path place = placeOf(output);
            if (namedByWord.contains(output) && Files.exists(context.outputFile(output.target()))) {
                continue;
            }
            boolean isNewFolder = output.kind() == Kind.FOLDER && command.directory() == null;
            if (wasWritten(output.target())) {
                attempt.adoptOutput(output.target());
            } else if (Files.exists(place) && (wasWritten(place) || isNewFolder)) {
                stage(place, context.outputFile(output.target()));
            } else {
                throw new CommandFailure("did not write its output " + output.target()
                        + (namedByWord.contains(output) || place.equals(output.target())
                                ? ""
                                : ", which was expected as " + workingFolder().relativize(place)
                                        + " in its working folder"));
            }
        }
        return command.outputs().stream().map(Output::target).distinct().toList();
    }

    private List<Output> written() {
        return command.outputs().isEmpty()
                ? List.of()
                : command.outputs().stream()
                        .filter(output -> output.kind() == Kind.FILE || output.kind() == Kind.FOLDER)
                        .toList();
    }

    /** Where the program writes it if no word names it. Nothing is made in the user's working folder that the user did not name. */
    private Path placeOf(Output output) {
        if (output.name().isEmpty() && output.kind() == Kind.FOLDER && command.directory() != null) {
            return output.target();
        }
        return workingFolder()
                .resolve(
                        output.name().isEmpty() ? String.valueOf(output.target().getFileName()) : output.name())
                .normalize();
    }

    private boolean wasWritten(Path place) {
        FileState now = FileState.ofFileOrFolder(place);
        return now.exists() && !now.equals(before.get(place));
    }

    /** A word names a folder also by naming something in it. */
    private String withStagedOutput(String word) {
        for (Kind kind : List.of(Kind.FILE, Kind.FOLDER)) {
            for (Output output : written()) {
                for (int from : new int[] {0, word.indexOf('=') + 1}) {
                    Path target = output.target();
                    Path named = output.kind() == kind && word.indexOf(String.valueOf(target.getFileName()), from) >= 0
                            ? resolve(word.substring(from))
                            : null;
                    if (named != null && (kind == Kind.FOLDER ? named.startsWith(target) : named.equals(target))) {
                        namedByWord.add(output);
                        return word.substring(0, from)
                                + context.outputFile(target).resolve(target.relativize(named))
                                + (word.endsWith("/") ? "/" : "");
                    }
                }
            }
        }
        return word;
    }

    private Path resolve(String text) {
        return requireNonNullElse(command.directory(), Path.of(""))
                .resolve(text)
                .toAbsolutePath()
                .normalize();
    }

    /** What two inputs would share gets no link, rather than one that may be wrong. Nor does an output's name. */
    private void linkInputs() throws IOException {
        Map<Path, Set<Path>> byName = new TreeMap<>();
        for (Link link : command.inputs()) {
            Object source = sources.get(link.source());
            for (Path file : link.name().isEmpty() ? filesOf(source) : List.of(onlyFileOf(source))) {
                Path normal = file.normalize();
                Path name = !link.name().isEmpty()
                        ? Path.of(link.name())
                        : normal.isAbsolute() || normal.startsWith("..") ? normal.getFileName() : normal;
                if (name != null && !name.toString().isEmpty() && !name.endsWith("..")) {
                    byName.computeIfAbsent(workingFolder().resolve(name), first -> new HashSet<>())
                            .add(file.toAbsolutePath());
                }
            }
        }
        written().forEach(output -> byName.remove(placeOf(output)));
        List<Path> linkedFolders = new ArrayList<>();
        for (Map.Entry<Path, Set<Path>> link : byName.entrySet()) {
            // A link below another would be made in the user's own folder.
            if (link.getValue().size() == 1 && linkedFolders.stream().noneMatch(link.getKey()::startsWith)) {
                Files.createDirectories(requireNonNull(link.getKey().getParent()));
                if (Files.isDirectory(Files.createSymbolicLink(
                        link.getKey(), link.getValue().iterator().next()))) {
                    linkedFolders.add(link.getKey());
                }
            }
        }
    }

    /** What lies in the user's own working folder stays there. */
    private void stage(Path written, Path staged) throws IOException {
        if (Files.isDirectory(written)) {
            FileReplacement.copyFolder(written.toRealPath(), staged);
        } else if (command.directory() == null
                && written.toRealPath().startsWith(workingFolder().toRealPath())
                && !Files.isSymbolicLink(written)) {
            Files.move(written, staged);
        } else {
            Files.copy(written, staged);
        }
    }

    private static void addWords(@Nullable Object value, List<String> words) {
        if (value instanceof Collection<?> items) {
            items.forEach(item -> addWords(item, words));
        } else if (value instanceof CharSequence
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof Character) {
            words.add(value.toString());
        } else {
            words.add(onlyFileOf(value).toAbsolutePath().toString());
        }
    }

    private static Path onlyFileOf(@Nullable Object value) {
        List<Path> files = filesOf(value);
        if (files.size() != 1) {
            throw new CommandFailure("needs one file from a task, and got " + (files.isEmpty() ? value : files));
        }
        return files.get(0);
    }

    private static List<Path> filesOf(@Nullable Object value) {
        if (value instanceof Collection<?> items) {
            return items.stream().flatMap(item -> filesOf(item).stream()).toList();
        }
        if (value instanceof CommandResult result) {
            return filesOf(result.outputs());
        }
        return value instanceof InputFile file
                ? List.of(file.path())
                : value instanceof File file
                        ? List.of(file.toPath())
                        : value instanceof Path path ? List.of(path) : List.of();
    }
}
