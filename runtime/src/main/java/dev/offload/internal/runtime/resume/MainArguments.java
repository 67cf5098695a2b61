package dev.offload.internal.runtime.resume;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The class and the arguments with which the program was started. */
public final class MainArguments {
    private static volatile @Nullable List<String> fromLauncher;

    private MainArguments() {}

    public static void set(List<String> classAndArguments) {
        fromLauncher = List.copyOf(classAndArguments);
    }

    /** Without a launcher, the JVM has joined them with spaces. */
    static List<String> get() {
        List<String> given = fromLauncher;
        return given != null
                ? given
                : List.of(System.getProperty("sun.java.command", "").split(" ", -1));
    }
}
