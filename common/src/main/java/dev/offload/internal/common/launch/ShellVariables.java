package dev.offload.internal.common.launch;

import java.util.Map;
import java.util.regex.Pattern;

/** The variables from which the launcher's {@code children.c} makes the environment of the user's shell again. */
public final class ShellVariables {
    /** The path of that library. */
    public static final String LIBRARY = "OMPI_OFFLOAD_CHILDREN";

    /** The entries that were added to LD_PRELOAD and LD_LIBRARY_PATH, with colons between them. */
    public static final String ADDED = "_OFFLOAD_ADDED";

    /** Goes before the name of a variable, for the value that the shell had. */
    public static final String SHELL = "_OFFLOAD_SHELL_";

    /** Those that the launchers may set or remove. The library has the exact list, and the host's keeper sees to PATH. */
    private static final Pattern REPLACED = Pattern.compile(
            "(OMPI|OPAL|PMIX?|PRTE|SLURM|OFFLOAD|POCL|ZES)_\\w+|\\w*JAVA_\\w*(OPTIONS|SIGNUM)|\\w+_NO_BACKTRACE|PATH");

    private ShellVariables() {}

    /** Notes the user's variables in an environment. */
    public static void record(Map<String, String> users, Map<String, String> environment) {
        Map.copyOf(users).forEach((name, value) -> {
            if (REPLACED.matcher(name).matches()) {
                environment.put(SHELL + name, value);
            }
        });
    }
}
