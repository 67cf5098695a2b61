package dev.offload.internal.runtime.command;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.command.CommandSpec;
import dev.offload.internal.common.launch.Room;
import dev.offload.internal.common.launch.ShellVariables;
import dev.offload.internal.common.nodes.MpiInterfaces;
import dev.offload.internal.common.nodes.NodeNames;
import dev.offload.internal.common.openmpi.OpenMpi;
import dev.offload.internal.recovery.resources.Slot;
import dev.offload.internal.run.files.Disk;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Starts a command as an MPI job of its own, on the slots that it holds. The launcher gets a script in place of the words,
 * because it would take a ":" among them for its own, and because each process has its own GPUs and cores.
 */
final class MpiJob implements AutoCloseable {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{(n|hosts|hostfile)}");

    /** Each launcher sets one of these. Slurm's is last, because it may be that of a launcher's daemon. */
    private static final String OWN_NUMBER = "${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-${PMIX_RANK:-${SLURM_PROCID:-0}}}}";

    /** A site's library chooses its own transports, and UCX and libfabric would listen on every interface. */
    private static final Map<String, String> ON_LOOPBACK = Map.of(
            "OMPI_MCA_btl_tcp_disable_family", "6",
            "UCX_NET_DEVICES", "lo",
            "FI_TCP_IFACE", "lo",
            "FI_SOCKETS_IFACE", "lo",
            "FI_UDP_IFACE", "lo");

    private final CommandSpec command;
    private final List<Slot> slots;
    private final LaunchInJob inJob;
    private final CommandFiles files;
    private final Path localScratch;

    /** For Open MPI's shared memory, which a killed job leaves. The keeper removes it too, by this name. */
    private final Path sharedMemory;

    MpiJob(CommandSpec command, List<Slot> slots, CommandFiles files, Path localScratch) {
        this.command = command;
        inJob = new LaunchInJob(slots);
        this.slots = inJob.slots();
        this.files = files;
        this.localScratch = localScratch;
        sharedMemory = Room.SHARED_MEMORY.resolve(
                requireNonNull(localScratch.getParent()).getFileName() + ".mpi");
    }

    static boolean spansNodes(List<Slot> slots) {
        return slots.size() > 1
                && !slots.stream()
                        .allMatch(slot -> slot.node().equals(slots.get(0).node()));
    }

    ProcessBuilder launch(List<String> words) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>());
        Map<String, String> environment = builder.environment();
        builder.command().addAll(command.launcher().isEmpty() ? inJob.beforeMpiexec() : inJob.beforeOtherLauncher());
        if (Files.isWritable(Room.SHARED_MEMORY)) {
            Disk.createPrivateFolder(sharedMemory);
        }
        builder.command().addAll(command.launcher().isEmpty() ? ownLauncher(environment) : namedLauncher());
        environment.putAll(command.environment());
        builder.command()
                .addAll(List.of(
                        "/bin/sh",
                        Files.writeString(files.ownFile("start"), script(words, environment))
                                .toString()));
        return builder;
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(sharedMemory.toFile());
    }

    private String script(List<String> words, Map<String, String> environment) {
        StringBuilder script = new StringBuilder();
        String folder = Words.quote(sharedMemory.toString());
        script.append(
                "[ ! -d %s ] || export OMPI_MCA_btl_sm_backing_directory=%s OMPI_MCA_osc_sm_backing_directory=%s\n"
                        .formatted(folder, folder, folder));
        // Open MPI's launcher puts its own folders first, where a program that is linked with another MPI would look.
        if (command.launcher().isEmpty() && !environment.containsKey("LD_LIBRARY_PATH")) {
            script.append("unset LD_LIBRARY_PATH\n");
        }
        Map<String, String> interfaces =
                spansNodes(slots) && command.launcher().isEmpty() ? MpiInterfaces.linesForJob(nodes()) : Map.of();
        script.append("case ").append(OWN_NUMBER).append(" in\n");
        for (int i = 0; i < slots.size(); i++) {
            script.append(i + 1 < slots.size() ? String.valueOf(i) : "*").append(")\n");
            script.append(interfaces.getOrDefault(nodeOf(slots.get(i)), ""));
            script.append(ProgramLaunch.script(words, command, slots.get(i).shape()))
                    .append(";;\n");
        }
        return script.append("esac\n").toString();
    }

    /** A shell that `offload env` has set up would have the job survive faults, and it must not. */
    private List<String> ownLauncher(Map<String, String> environment) {
        OpenMpi openMpi = OpenMpi.locate();
        List<String> line = new ArrayList<>(List.of(
                "env",
                "PRTE_MCA_state_base_recoverable=false",
                "OMPI_MCA_mpi_ft_enable=false",
                "TMPDIR=" + localScratch));
        if (MpiInterfaces.isLeftForChildren() && !command.environment().containsKey(MpiInterfaces.INCLUDE)) {
            line.addAll(List.of("env", "-u", MpiInterfaces.INCLUDE));
        }
        OpenMpi.variablesForRoot().forEach(environment::put);
        Map<String, String> defaults = OpenMpi.launcherVariables();
        boolean inRank = System.getenv(ShellVariables.IN_RANK) != null;
        String loopback = inRank
                ? System.getenv(OpenMpi.LOOPBACK_LIBRARY)
                : openMpi.loopbackLibrary().toString();
        if (spansNodes(slots)) {
            line.add(OpenMpi.LAUNCHER + "=" + openMpi.launcherForSeveralNodes());
            line.addAll(MpiInterfaces.variablesForJob(nodes()));
        } else if (loopback != null) {
            defaults.putAll(ON_LOOPBACK);
            String users = System.getenv(ShellVariables.SHELL + "LD_PRELOAD");
            Map.Entry<String, String> interfaces = MpiInterfaces.onLoopback(System.getenv(), openMpi.prefix());
            line.addAll(List.of(
                    "LD_PRELOAD=" + loopback + (users == null ? "" : ":" + users),
                    interfaces.getKey() + "=" + interfaces.getValue(),
                    "PMIX_MCA_ptl_base_if_include=" + MpiInterfaces.LOOPBACK));
        }
        defaults.forEach((name, value) -> {
            // A rank's own launcher variables do not reach its children, but those of the user's shell do.
            String users = inRank && ShellVariables.isReplaced(name) ? ShellVariables.SHELL + name : name;
            if (System.getenv(users) == null && !command.environment().containsKey(name)) {
                line.add(name + "=" + value);
            }
        });
        line.addAll(List.of(openMpi.mpiexec().toString(), "-n", String.valueOf(slots.size())));
        if (spansNodes(slots)) {
            line.addAll(List.of(
                    "--prefix",
                    openMpi.prefix().toString(),
                    "--host",
                    hosts(NodeNames::forOpenMpi),
                    "--map-by",
                    "slot"));

            line.addAll(inJob.mpiexecFlags());
            // By name, so that no value is on a command line.
            Stream.concat(environment.keySet().stream(), command.environment().keySet().stream())
                    .filter(ShellVariables::holdsOnEveryNode)
                    .sorted()
                    .distinct()
                    .forEach(name -> line.addAll(List.of("-x", name)));
        } else {
            line.addAll(List.of("--host", "localhost:" + slots.size()));
        }
        return line;
    }

    private List<String> namedLauncher() throws IOException {
        String hostfile = Files.write(
                        files.ownFile("hosts"),
                        slots.stream().map(MpiJob::nodeOf).toList())
                .toString();
        Map<String, String> values =
                Map.of("n", String.valueOf(slots.size()), "hosts", hosts(node -> node), "hostfile", hostfile);
        List<String> line = new ArrayList<>(command.launcher());
        if (line.stream().noneMatch(PLACEHOLDER.asPredicate())) {
            line.addAll(
                    Path.of(line.get(0)).endsWith("srun")
                            ? List.of(
                                    "--ntasks={n}",
                                    "--nodelist={hostfile}",
                                    "--distribution=arbitrary",
                                    "--cpus-per-task=" + slots.get(0).shape().cores(),
                                    "--kill-on-bad-exit")
                            : List.of("-n", "{n}", "-host", "{hosts}"));
        }
        line.replaceAll(word -> PLACEHOLDER
                .matcher(word)
                .replaceAll(found -> Matcher.quoteReplacement(requireNonNull(values.get(found.group(1))))));
        line.set(0, ProgramSearch.require(line.get(0), command));
        return line;
    }

    /** As in {@code n1:2,n2:1}. The slots of a node follow each other. */
    private String hosts(UnaryOperator<String> naming) {
        Map<String, Integer> counts = new LinkedHashMap<>();
        slots.forEach(
                slot -> counts.merge(spansNodes(slots) ? naming.apply(nodeOf(slot)) : "localhost", 1, Integer::sum));
        return counts.entrySet().stream()
                .map(node -> node.getKey() + ":" + node.getValue())
                .collect(Collectors.joining(","));
    }

    private List<String> nodes() {
        return slots.stream().map(MpiJob::nodeOf).distinct().toList();
    }

    private static String nodeOf(Slot slot) {
        return slot.node().substring(slot.node().indexOf('@') + 1);
    }
}
