package dev.offload.internal.common.openmpi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.JvmFlags;
import dev.offload.internal.common.launch.ShellVariables;
import dev.offload.internal.common.nodes.MpiInterfaces;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** A folder that {@code openmpi/provide} has made, and the environment in which its Open MPI survives faults. */
public record OpenMpi(Path prefix) {
    /** Names the library that has Open MPI listen on loopback alone. A rank's keeper preloads it. */
    public static final String LOOPBACK_LIBRARY = "OMPI_OFFLOAD_LOOPBACK";
    /** What mpiexec runs in place of its own launcher. */
    public static final String LAUNCHER = "OMPI_PRTERUN";

    public static final String TRANSPORTS = "OMPI_MCA_btl";
    /** Those that report a dead peer. Others, such as libfabric's, would also listen on every interface. */
    public static final String USUAL_TRANSPORTS = "self,sm,tcp";

    public static final String TRANSPORTS_WITHOUT_SHARED_MEMORY = "self,tcp";

    public static final String PROPERTY = "offload.openmpi";

    private static final String VARIABLE = "OFFLOAD_OPENMPI";

    /** The one that {@code bin/offload} has provided, or else the one that an {@code offload} on the PATH names. */
    public static OpenMpi locate() {
        String named = System.getProperty(PROPERTY, System.getenv().getOrDefault(VARIABLE, ""));
        boolean provided = !named.isEmpty() && Files.isSymbolicLink(Path.of(named, "library"));
        return new OpenMpi(Path.of(provided ? named : provide(named, "--one-node")));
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

    public Path loopbackLibrary() {
        return prefix.resolve("lib/loopback.so");
    }

    /** The patched launcher, as a value for {@link #LAUNCHER}. The first call on a machine may build it, which takes minutes. */
    public Path launcherForSeveralNodes() {
        if (!Files.exists(prefix.resolve("bin/prted"))
                && !provide(prefix.toString()).equals(prefix.toString())) {
            throw new OffloadException(prefix + " lacks the launcher for several nodes, and is not in your cache."
                    + " Have its owner run: offload openmpi");
        }
        return prefix.resolve("bin/patched-prterun");
    }

    /** For a launch with too little room in shared memory. A user's choice of transports stays. */
    public static void avoidSharedMemory(Map<String, String> environment) {
        environment.replace(TRANSPORTS, USUAL_TRANSPORTS, TRANSPORTS_WITHOUT_SHARED_MEMORY);
    }

    /** Sets up the environment of one mpiexec. What the user has set there stays. */
    public void prepare(Map<String, String> environment, boolean oneNode) {
        // `offload env` may have left these.
        environment.remove(MpiInterfaces.INCLUDE, MpiInterfaces.LOOPBACK);
        environment.remove(LOOPBACK_LIBRARY);
        environment.remove(ShellVariables.LIBRARY);
        environment.computeIfPresent(LAUNCHER, (name, path) -> path.endsWith("/openmpi/prterun") ? null : path);
        boolean loopbackAlone = oneNode && !environment.containsKey(MpiInterfaces.INCLUDE);
        variables(loopbackAlone).forEach(environment::putIfAbsent);
        if (!oneNode) {
            environment.computeIfAbsent(
                    LAUNCHER, name -> launcherForSeveralNodes().toString());
        }
        if (loopbackAlone) {
            environment.remove(MpiInterfaces.INCLUDE);
            Map.Entry<String, String> interfaces = MpiInterfaces.onLoopback(environment, prefix);
            environment.put(interfaces.getKey(), interfaces.getValue());
            environment.merge(
                    "LD_PRELOAD", requireNonNull(environment.get(LOOPBACK_LIBRARY)), (own, ours) -> own + ":" + ours);
            environment.put("PMIX_MCA_ptl_base_if_include", MpiInterfaces.LOOPBACK);
        }
    }

    /** What every job that Offload starts needs of the launcher. */
    public static Map<String, String> launcherVariables() {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put("PRTE_MCA_prte_allowed_exit_without_sync", "true");
        // Offload counts slots itself: a dead rank's slot comes back late, and a refused spawn ends mpiexec.
        variables.put("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
        variables.put("PRTE_MCA_hwloc_default_binding_policy", "none");
        return variables;
    }

    /** What hosts and ranks need, whatever the library's own defaults are. */
    public Map<String, String> variables(boolean oneNode) {
        Map<String, String> variables = launcherVariables();
        // A dead peer is an error that a call returns, not the end of the job.
        variables.put("PRTE_MCA_state_base_recoverable", "true");
        variables.put("OMPI_MCA_mpi_ft_enable", "true");
        // The only parts that report one.
        variables.put("OMPI_MCA_pml", "ob1");
        variables.put(TRANSPORTS, USUAL_TRANSPORTS);
        variables.put("OMPI_MCA_osc", "sm,rdma");
        variables.put("OMPI_MCA_coll", "^ucc,han,adapt,sm,cuda,hcoll");
        // With IPv6 and netlink, two processes on one node may find no interface in common.
        variables.put("OMPI_MCA_btl_tcp_disable_family", "6");
        variables.put("OMPI_MCA_reachable", "weighted");
        // MPI is given no memory of a GPU, and so need not open one.
        variables.put("OMPI_MCA_accelerator", "null");
        variables.put(ShellVariables.LIBRARY, prefix.resolve("lib/children.so").toString());
        if (oneNode) {
            // Spawned ranks use TCP even here, and Open MPI leaves loopback out unless it is told.
            variables.put(MpiInterfaces.INCLUDE, MpiInterfaces.LOOPBACK);
            variables.put(LOOPBACK_LIBRARY, loopbackLibrary().toString());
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

    /** Asks the command that started this JVM, or else the one on the PATH. */
    private static String provide(String named, String... flags) {
        String root = System.getProperty("offload.root");
        ProcessBuilder builder = new ProcessBuilder(root == null ? "offload" : root + "/bin/offload", "openmpi")
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.command().addAll(List.of(flags));
        builder.environment().put(VARIABLE, named);
        try {
            Process command = builder.start();
            String prefix = new String(command.getInputStream().readAllBytes(), UTF_8).strip();
            if (command.onExit().join().exitValue() != 0) {
                throw new OffloadException("Open MPI cannot be set up. For the reason, run: offload openmpi");
            }
            return prefix;
        } catch (IOException e) {
            throw new OffloadException(
                    "Open MPI cannot be found. Put Offload's bin folder on the PATH, or set " + VARIABLE
                            + " to the folder that `offload openmpi` prints.",
                    e);
        }
    }
}
