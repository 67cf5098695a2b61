package dev.offload.internal.common.nodes;

import dev.offload.OffloadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;

/** Reads a scheduler's variables, and names the one that is wrong. */
record JobVariables(String scheduler, Map<String, String> all) {
    boolean has(String name) {
        return !text(name).isEmpty();
    }

    String text(String name) {
        return all.getOrDefault(name, "").strip();
    }

    <T> T read(String name, Function<String, T> parser) {
        try {
            return parser.apply(text(name));
        } catch (IllegalArgumentException e) {
            throw new OffloadException(scheduler + "'s " + name + "='" + text(name) + "' cannot be used: "
                    + e.getMessage() + ". Name the nodes with --hosts.");
        }
    }

    /** Parses the file that the variable names. */
    <T> T readFile(String name, Function<String, T> parser) {
        return read(name, path -> {
            try {
                return parser.apply(Files.readString(Path.of(path)).replace("\uFEFF", ""));
            } catch (IOException e) {
                throw new IllegalArgumentException("the file cannot be read on " + ThisNode.name() + " (" + e + ")", e);
            }
        });
    }

    OffloadException tooFewCpus(int coresPerRank) {
        return new OffloadException("no node of the " + scheduler + " job has the " + coresPerRank
                + " CPUs that a rank needs. Ask " + scheduler + " for more, or lower cores-per-rank.");
    }
}
