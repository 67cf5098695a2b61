package dev.offload.internal.launcher.mpiexec;

import dev.offload.internal.common.launch.JvmFlags;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Room;
import dev.offload.internal.common.launch.ShellVariables;
import dev.offload.internal.common.nodes.MpiInterfaces;
import dev.offload.internal.common.nodes.SchedulerJob;
import dev.offload.internal.common.openmpi.NetworkVariables;
import dev.offload.internal.common.openmpi.OpenMpi;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.launcher.archive.ClassArchive;
import dev.offload.internal.launcher.os.Signals;
import dev.offload.internal.launcher.workspace.Workspace;
import dev.offload.internal.settings.Setting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds mpiexec's command lines for one request. */
public final class Mpiexec {
    private static final String HOST_MAIN = "dev.offload.internal.runtime.HostMain";
    /**
     * Records a host's process id and how it ended, because mpiexec's own status says little: it is 0 when a host
     * is killed. Gives the host the supervisor's pipes and the user's own TMPDIR and PATH. What is typed at a terminal comes
     * through mpiexec, and is kept for the next launch.
     */
    private static final String HOST_KEEPER = """
        pid_file=$1 status_file=$2 pipe=$3/$OMPI_COMM_WORLD_RANK
        if [[ $4 == - ]]; then unset TMPDIR; else TMPDIR=$4; fi
        shift 4
        PATH=${_OFFLOAD_SHELL_PATH:-$PATH}
        exec 2>/dev/null
        if [[ ! -p $pipe.in ]]; then exec < <(cat "$pipe.typed"; exec tee -a "$pipe.typed"); fi
        (
          echo "$BASHPID" >>"$pid_file"
          if [[ -p $pipe.in ]]; then exec <"$pipe.in"; fi
          export LD_PRELOAD=${LD_PRELOAD:+$LD_PRELOAD:}$OMPI_OFFLOAD_CHILDREN
          exec "$@" >"$pipe.out" 2>"$pipe.err"
        )
        echo "$OMPI_COMM_WORLD_RANK $?" >>"$status_file"
        kill -KILL $! || true
        """;

    private final OpenMpi openMpi;
    private final RunRequest request;
    private final LaunchNodes nodes;
    private final NetworkVariables network;
    private final Path runFolder;
    private final Workspace workspace;
    private final Optional<SchedulerJob> job;
    private final Optional<SlurmLaunch> slurm;

    public Mpiexec(OpenMpi openMpi, RunRequest request, LaunchNodes nodes, Path runFolder, Workspace workspace) {
        this.runFolder = runFolder;
        this.openMpi = openMpi;
        this.request = request;
        this.nodes = nodes;
        network = new NetworkVariables(request.resolveSettings(), openMpi);
        this.workspace = workspace;
        job = request.schedulerJob();
        slurm = request.slurmJob().map(SlurmLaunch::new);
    }

    /** Has a host run its shutdown hooks, and exit. */
    public void askToLeave(ProcessHandle host) {
        if (slurm.filter(SlurmLaunch::shields).isPresent()) {
            Signals.hangUp(host);
        } else {
            host.destroy();
        }
    }

    /** The nodes that the run still uses, the host's own aside. */
    public List<String> otherNodes() {
        List<String> others = nodes.notLost(workspace.launch());
        return job.map(found -> found.inOrder(others)).orElse(others);
    }

    public ProcessBuilder forHost(Optional<ClassArchive> archive) {
        LaunchFolder launch = workspace.launch();
        List<String> host = new ArrayList<>(List.of("bash", "-c", HOST_KEEPER, "offload-host"));
        host.add(launch.file(LaunchFolder.Fact.HOST_PID).toString());
        host.add(launch.file(LaunchFolder.Fact.EXIT_STATUS).toString());
        host.add(launch.path().toString());
        String temporary = request.variables.getOrDefault("TMPDIR", System.getenv("TMPDIR"));
        host.add(temporary == null || temporary.isEmpty() ? "-" : temporary);
        host.add(JvmFlags.javaCommand());
        // In a file, because mpiexec would take a ":" among the program's arguments for its own.
        host.add("@" + workspace.writeJavaArguments(javaArguments(archive)));
        return builder(request.hostProcesses, otherNodes(), host);
    }

    /** Exits 0 if mpiexec can start its daemon on the node. */
    public ProcessBuilder forProbe(String node) {
        return slurm.map(launch -> launch.forProbe(node)).orElseGet(() -> builder(1, List.of(node), List.of("true")));
    }

    private List<String> javaArguments(Optional<ClassArchive> archive) {
        List<String> arguments = new ArrayList<>(openMpi.jvmFlags());
        String crashLog = request.hostProcesses == 1 ? "logs/crash-%p.log" : "crash-%p.log";
        arguments.add("-XX:ErrorFile=" + runFolder.toAbsolutePath().resolve(crashLog));
        archive.ifPresent(classes -> arguments.addAll(classes.jvmFlags(userFlags(), System.getenv())));
        arguments.addAll(request.hostJvmFlags);
        arguments.add(JvmFlags.libraryPath(openMpi.prefix().resolve("lib"), request.hostJvmFlags));
        String classPath = archive.map(ClassArchive::classPath).orElse(request.classPath);
        arguments.addAll(
                List.of("-cp", classPath, HOST_MAIN, workspace.launch().path().toString(), request.mainClass));
        arguments.addAll(request.arguments);
        return arguments;
    }

    private List<String> userFlags() {
        return Stream.concat(
                        request.hostJvmFlags.stream(), request.resolveSettings().words(Setting.RANK_JVM_FLAG).stream())
                .toList();
    }

    private ProcessBuilder builder(int count, List<String> otherNodes, List<String> program) {
        List<String> command = new ArrayList<>(request.commandPrefix);
        slurm.ifPresent(launch -> command.addAll(launch.commandPrefix()));
        command.addAll(List.of(openMpi.mpiexec().toString(), "-n", String.valueOf(count)));
        if (!otherNodes.isEmpty()) {
            command.addAll(List.of(
                    "--prefix", openMpi.prefix().toString(), "--host", LaunchNodes.hostList(count, otherNodes)));
            job.ifPresent(found -> command.addAll(found.mpiexecFlags(otherNodes)));
        }
        command.addAll(program);
        ProcessBuilder builder = new ProcessBuilder(command);
        Map<String, String> environment = builder.environment();
        ShellVariables.record(System.getenv(), environment);
        ShellVariables.record(request.variables, environment);
        MpiInterfaces.forget(environment);
        openMpi.prepare(environment, otherNodes.isEmpty());
        environment.put(ShellVariables.ADDED, addedLibraries(environment));
        environment.putAll(request.variables);
        network.applyTo(environment, otherNodes.isEmpty());
        if (!otherNodes.isEmpty()) {
            nodes.variables(environment, openMpi.prefix()).forEach(environment::putIfAbsent);
        }
        job.ifPresent(found -> found.forMpiexec(otherNodes).applyTo(environment));
        slurm.ifPresent(launch -> launch.prepare(environment, openMpi));
        nodes.addLogins(environment, workspace.launch().path());
        request.settings.forEach((setting, value) -> environment.put(setting.variable(), value));
        environment.put("TMPDIR", workspace.launch().temporary().toString());
        workspace
                .sharedMemory()
                .ifPresent(folder -> Stream.of("osc_sm", "osc_rdma", "btl_sm")
                        .filter(component -> otherNodes.isEmpty())
                        .forEach(component ->
                                environment.put("OMPI_MCA_" + component + "_backing_directory", folder.toString())));
        if (count > 1 && Room.freeIn(Room.SHARED_MEMORY) < count * Room.SHARED_BYTES_PER_PEER) {
            OpenMpi.avoidSharedMemory(environment);
        }
        return builder;
    }

    /** Open MPI puts its own folder first, where a child that is linked with another MPI would find it. */
    private String addedLibraries(Map<String, String> environment) {
        String folder = openMpi.prefix().resolve("lib").toString();
        boolean users = List.of(environment.getOrDefault("LD_LIBRARY_PATH", "").split(":"))
                .contains(folder);
        return Stream.of(
                        environment.get(ShellVariables.LIBRARY),
                        environment.get(OpenMpi.LOOPBACK_LIBRARY),
                        users ? null : folder)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(":"));
    }
}
