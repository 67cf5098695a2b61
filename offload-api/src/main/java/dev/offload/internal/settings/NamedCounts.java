package dev.offload.internal.settings;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads the names and counts of resources, such as licences. Letter case makes no difference. */
public final class NamedCounts {
    /** These have options of their own. */
    private static final List<String> BUILT_IN = List.of("cores", "memory", "gpus");

    private NamedCounts() {}

    /** Parses {@code abaqus=5}, or {@code abaqus} for 1. */
    public static Map.Entry<String, Integer> parse(String text) {
        String[] parts = text.split("=", 2);
        String count = parts.length == 1 ? "1" : parts[1].strip();
        if (!count.matches("\\d{1,9}")) {
            throw new IllegalArgumentException("'" + text + "' is not a name and a count, such as abaqus=5");
        }
        return Map.entry(name(parts[0]), Integer.valueOf(count));
    }

    public static String name(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z][\\w.-]*")) {
            throw new IllegalArgumentException("'" + text + "' is not the name of a resource, such as abaqus");
        }
        if (BUILT_IN.contains(name)) {
            throw new IllegalArgumentException("'" + name + "' cannot be a named count, because it is built in");
        }
        return name;
    }
}
