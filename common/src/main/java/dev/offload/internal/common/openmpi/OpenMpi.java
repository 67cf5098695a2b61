package dev.offload.internal.common.openmpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.CacheFolder;
import dev.offload.internal.common.launch.JvmFlags;
import dev.offload.internal.common.launch.ShellVariables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** An installation of Open MPI with Java bindings, and the environment in which it survives faults. */
public record OpenMpi(Path prefix) {
    public static final String INTERFACES = "OMPI_MCA_btl_tcp_if_include";
    public static final String LOOPBACK = "lo";
    /** Names the library that has Open MPI listen on loopback alone. A rank's keeper preloads it. */
    public static final String LOOPBACK_LIBRARY = "OMPI_OFFLOAD_LOOPBACK";
    /** What mpiexec runs in place of its own launcher. */
    public static final String LAUNCHER = "OMPI_PRTERUN";

    public static final String PROPERTY = "offload.openmpi";

    private static final String VARIABLE = "OFFLOAD_OPENMPI";

    /** The one that {@code bin/offload} has provided, or else the one that an {@code offload} on the PATH names. */
    public static OpenMpi locate() {
        String named = System.getProperty(PROPERTY, System.getenv(VARIABLE));
        Path prefix = Path.of(named == null || named.isEmpty() ? askInstalledCommand() : named);
        if (!Files.isExecutable(prefix.resolve("bin/mpiexec"))) {
            throw new OffloadException("there is no Open MPI in " + prefix + ". Check " + VARIABLE + ".");
        }
        return new OpenMpi(prefix);
    }

    public Path mpiexec() {
        return prefix.resolve("bin/mpiexec");
    }

    public List<String> jvmFlags() {
        String inherited = Objects.requireNonNullElse(System.getenv("LD_LIBRARY_PATH"), "");
        List<String> flags = new ArrayList<>(JvmFlags.all());
        flags.add("-Djava.library.path=" + prefix.resolve("lib") + (inherited.isEmpty() ? "" : ":" + inherited));
        return flags;
    }

    /** Compiles it into the cache, if it is not there yet. */
    public static Path provideLoopbackLibrary() {
        return PreloadedLibrary.provide("loopback", CacheFolder.root());
    }

    /** The same for the library that keeps the launchers' variables from the programs that hosts and ranks start. */
    public static Path provideChildrenLibrary() {
        return PreloadedLibrary.provide("children", CacheFolder.root());
    }

    /** Sets up the environment of one mpiexec. What the user has set there stays. */
    public void prepare(Map<String, String> environment, boolean oneNode) {
        // `offload env` may have left these.
        environment.remove(INTERFACES, LOOPBACK);
        environment.remove(LOOPBACK_LIBRARY);
        environment.remove(ShellVariables.LIBRARY);
        environment.computeIfPresent(LAUNCHER, (name, path) -> path.endsWith("/openmpi/prterun") ? null : path);
        boolean loopbackAlone = oneNode && !environment.containsKey(INTERFACES);
        variables(loopbackAlone).forEach(environment::putIfAbsent);
        if (loopbackAlone) {
            environment.merge(
                    "LD_PRELOAD", requireNonNull(environment.get(LOOPBACK_LIBRARY)), (own, ours) -> own + ":" + ours);
            environment.put("PMIX_MCA_ptl_base_if_include", LOOPBACK);
        }
    }

    /** Our own build has most of these as its defaults, and a site's may not. */
    public Map<String, String> variables(boolean oneNode) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("OMPI_MCA_mpi_ft_enable", "true");
        variables.put("OMPI_MCA_pml", "ob1");
        variables.put("PRTE_MCA_state_base_recoverable", "true");
        variables.put("PRTE_MCA_prte_allowed_exit_without_sync", "true");
        variables.put("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
        variables.put("PRTE_MCA_hwloc_default_binding_policy", "none");
        variables.put(ShellVariables.LIBRARY, provideChildrenLibrary().toString());
        if (oneNode) {
            // Spawned ranks use TCP even here, and Open MPI leaves loopback out unless it is told.
            variables.put(INTERFACES, LOOPBACK);
            variables.put(LOOPBACK_LIBRARY, provideLoopbackLibrary().toString());
        }
        variables.putAll(variablesForRoot());
        return variables;
    }

    /** Open MPI refuses to run as root without them. Empty for other users. */
    public static Map<String, String> variablesForRoot() {
        return new com.sun.security.auth.module.UnixSystem().getUid() == 0
                ? new TreeMap<>(Map.of("OMPI_ALLOW_RUN_AS_ROOT", "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"))
                : Map.of();
    }

    private static String askInstalledCommand() {
        try {
            Process command = new ProcessBuilder("offload", "openmpi")
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            return new String(command.getInputStream().readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new OffloadException(
                    "Open MPI cannot be found. Put Offload's bin folder on the PATH, or set " + VARIABLE + ".", e);
        }
    }
}
