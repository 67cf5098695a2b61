package dev.offload.internal.cli.install;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where Offload's files are. {@code bin/offload} names the folders. */
public final class Installation {
    private Installation() {}

    /** The folder of the jars. */
    public static Path root() {
        return named("offload.home");
    }

    /** A script such as {@code bin/offload}, which has the same place in a checkout and in an unpacked archive. */
    public static Path script(String name) {
        return named("offload.root").resolve(name);
    }

    /** What a program compiles and runs against. */
    public static String classPath() {
        return jarsIn("lib");
    }

    public static String examples() {
        return jarsIn("examples");
    }

    private static Path named(String property) {
        return Path.of(requireNonNull(System.getProperty(property), "start this with bin/offload"));
    }

    private static String jarsIn(String folder) {
        try (Stream<Path> jars = Files.list(root().resolve(folder))) {
            return jars.map(Path::toString).sorted().collect(Collectors.joining(File.pathSeparator));
        } catch (IOException e) {
            throw new OffloadException("Offload's jars cannot be read: " + e, e);
        }
    }
}
