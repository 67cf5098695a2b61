package dev.offload.internal.common.launch;

import java.util.Map;
import java.util.regex.Pattern;

/** The variables from which {@code children.c} makes the environment of the user's shell again. */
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

    /** Set in a rank. */
    public static final String IN_RANK = "OFFLOAD_IN_RANK";

    private static final Pattern NODES_OWN = Pattern.compile(String.join(
            "|",
            // MPI and the scheduler give each process its own.
            "(OMPI|OPAL|PMIX?|PRTE|HWLOC|SLURMD?|SRUN)_.*|PBS_(V?NODENUM|TASKNUM|MOMPORT)",
            // They name the node, or a login or a device on it.
            "HOST|HOSTNAME|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|SSH_.*|XDG_(RUNTIME_DIR|SESSION_.*)|KRB5CCNAME",
            "DBUS_SESSION_BUS_ADDRESS|.*_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|ZE_AFFINITY_MASK",
            // A shell keeps these itself.
            "_|_OFFLOAD_JVM|SHLVL|PWD|OLDPWD|SHELLOPTS|BASHOPTS|BASH_VERSINFO|E?UID|PPID",
            // The rank gets those of their flags that concern it.
            "JDK_JAVA_OPTIONS|JAVA_TOOL_OPTIONS"));

    private ShellVariables() {}

    /** Notes the user's variables in an environment. */
    public static void record(Map<String, String> users, Map<String, String> environment) {
        Map.copyOf(users).forEach((name, value) -> {
            if (isReplaced(name)) {
                environment.put(SHELL + name, value);
            }
        });
    }

    /** Whether the user's value is found under {@link #SHELL}, because a launcher may have replaced it. */
    public static boolean isReplaced(String name) {
        return REPLACED.matcher(name).matches();
    }

    /** Whether a process must have it as its own node sets it. */
    public static boolean isNodesOwn(String name) {
        return NODES_OWN.matcher(name).matches();
    }

    /** Whether it is the user's, and is to go to a program's processes on other nodes. */
    public static boolean holdsOnEveryNode(String name) {
        return name.matches("(?!_|OFFLOAD_|TMPDIR$|LD_PRELOAD$)\\w+")
                && !isNodesOwn(name)
                && (name.equals("PATH") || !isReplaced(name));
    }
}
