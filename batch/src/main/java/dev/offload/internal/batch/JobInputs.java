package dev.offload.internal.batch;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.run.files.ClassPathDigest;
import dev.offload.internal.run.files.FileDigest;
import dev.offload.internal.settings.Setting;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Looks at what a job's result depends on, beside its line. It keeps what it has seen, so it serves one moment. */
final class JobInputs {
    static final String CODE = "code";
    static final String FLAGS = "flags";
    /** Before the path of a file that a flag names. */
    static final String OF_FLAG = "flag:";
    /** The same for an argument of {@code main}. */
    static final String OF_ARGUMENT = "argument:";
    /** Before the digest of a folder. */
    static final String FOLDER = "folder-";

    /** These say where or how a program runs, and may differ in each job of a cluster. */
    private static final String NOT_AN_INPUT = "-D(offload\\.|java\\.io\\.tmpdir=|java\\.library\\.path=).*";

    private final List<Path> workFolders;
    private final Map<String, String> codeByClassPath = new HashMap<>();
    private final Map<Path, Optional<String>> files = new HashMap<>();

    JobInputs(Path batchFolder) throws IOException {
        workFolders = List.of(batchFolder.toRealPath(), Path.of("").toRealPath());
    }

    /** A digest for each input. A file that is not there has none. */
    Map<String, String> of(RunRequest job) throws IOException {
        Map<String, String> digests = new TreeMap<>();
        List<String> flags = flagsOf(job);
        digests.put(CODE, codeOf(job));
        digests.put(FLAGS, BatchFolder.digestOf(flags));
        addFiles(OF_FLAG, flags, digests);
        addFiles(OF_ARGUMENT, job.arguments, digests);
        return digests;
    }

    static Optional<Path> fileOf(String input) {
        return input.contains(":") ? Optional.of(Path.of(input.substring(input.indexOf(':') + 1))) : Optional.empty();
    }

    /** The file, or all that the folder holds, in order. */
    static List<File> contentsOf(Path path) {
        try (Stream<Path> all = Files.walk(path.toRealPath())) {
            return all.filter(entry -> !Files.isDirectory(entry, NOFOLLOW_LINKS))
                    .sorted()
                    .map(Path::toFile)
                    .toList();
        } catch (IOException | UncheckedIOException changingOrClosed) {
            return List.of(path.toFile());
        }
    }

    private String codeOf(RunRequest job) throws IOException {
        String code = codeByClassPath.get(job.classPath);
        if (code == null) {
            code = ClassPathDigest.of(expand(job.classPath), Optional.ofNullable(job.ownJars), workFolders);
            codeByClassPath.put(job.classPath, code);
        }
        return code;
    }

    /** As the java command does. */
    private static String expand(String classPath) {
        List<String> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            File[] jars = entry.matches("(.*/)?\\*")
                    ? new File(entry)
                            .getAbsoluteFile()
                            .getParentFile()
                            .listFiles((folder, name) -> name.matches(".*\\.(jar|JAR)"))
                    : null;
            entries.addAll(
                    jars == null
                            ? List.of(entry)
                            : Stream.of(jars).map(File::toString).toList());
        }
        return String.join(File.pathSeparator, entries);
    }

    /** Properties and the ranks' variables, also those that the job gets from the batch's environment. */
    private static List<String> flagsOf(RunRequest job) {
        Settings settings = job.resolveSettings();
        Stream<String> inherited = Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")
                .flatMap(name ->
                        Stream.of(Objects.toString(System.getenv(name), "").split("\\s+(?=-)", 0)))
                .map(String::strip);
        Stream<String> properties = Stream.of(
                        inherited, job.hostJvmFlags.stream(), settings.words(Setting.RANK_JVM_FLAG).stream())
                .flatMap(flags -> flags)
                .filter(flag -> flag.startsWith("-D") && !flag.matches(NOT_AN_INPUT));
        return Stream.concat(properties, settings.words(Setting.RANK_ENV).stream())
                .toList();
    }

    /** A word names a file as a whole, after an equals sign or an at sign, or in a list. */
    private void addFiles(String kind, List<String> words, Map<String, String> digests) {
        words.stream()
                .flatMap(word -> Stream.of(word, word.substring(word.indexOf('=') + 1)))
                .flatMap(word -> Stream.concat(Stream.of(word), Stream.of(word.split("[@,:]", 0))))
                .filter(name -> !name.isEmpty())
                .forEach(name -> files.computeIfAbsent(Path.of(name), this::digestOf)
                        .ifPresent(digest -> digests.put(kind + name, digest)));
    }

    /** A folder counts by its files' names, sizes and times. One that the batch itself works in is no input. */
    private Optional<String> digestOf(Path path) {
        try {
            Path real = path.toRealPath();
            if (!Files.isDirectory(real)) {
                return Optional.of(FileDigest.of(real));
            }
            if (workFolders.stream().anyMatch(folder -> folder.startsWith(real))) {
                return Optional.empty();
            }
            List<String> listing = contentsOf(real).stream()
                    .map(file -> real.relativize(file.toPath()) + " " + file.length() + " " + file.lastModified())
                    .toList();
            return Optional.of(FOLDER + BatchFolder.digestOf(listing));
        } catch (IOException noFileToRead) {
            return Optional.empty();
        }
    }
}
