package dev.offload.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Where Offload's jars are. {@code bin/offload} names the folder. */
final class Installation {
    private Installation() {}

    static Path root() {
        return Path.of(requireNonNull(System.getProperty("offload.home"), "start this with bin/offload"));
    }

    /** What a program compiles and runs against. */
    static String classPath() {
        return jarsIn("lib");
    }

    static String examples() {
        return jarsIn("examples");
    }

    private static String jarsIn(String folder) {
        try (Stream<Path> jars = Files.list(root().resolve(folder))) {
            return jars.map(Path::toString).sorted().collect(Collectors.joining(File.pathSeparator));
        } catch (IOException e) {
            throw new OffloadException("Offload's jars cannot be read: " + e, e);
        }
    }
}
