package dev.offload.internal.common.nodes;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.CacheFolder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A job whose scheduler lists its nodes, and has a command like ssh to reach them. */
abstract class RemoteShellJob implements SchedulerJob {
    private static final String HOST_FILE = "PRTE_MCA_prte_default_hostfile";
    private static final String AGENT = "PRTE_MCA_plm_ssh_agent";
    private static final List<String> NAMES_OF_AGENT =
            List.of(AGENT, "PRTE_MCA_plm_rsh_agent", "OMPI_MCA_plm_ssh_agent", "OMPI_MCA_plm_rsh_agent");

    final JobVariables variables;
    private final String hostFile;
    private final Map<String, Integer> cpusByNode = new LinkedHashMap<>();

    /** {@code hostFile} is the variable that names a file of the job's nodes, with the first node first. */
    RemoteShellJob(JobVariables variables, String hostFile) {
        this.variables = variables;
        this.hostFile = hostFile;
    }

    /** The job's nodes, with a slot for each CPU. Throws an OffloadException if they cannot be read. */
    abstract List<NodeSlots> readCpus();

    /** Read once, because the file of a large job has a line for each CPU. */
    private synchronized Map<String, Integer> cpus() {
        if (cpusByNode.isEmpty()) {
            readCpus().forEach(node -> cpusByNode.put(node.name(), node.slots()));
        }
        return cpusByNode;
    }

    @Override
    public List<String> nodeNames() {
        return List.copyOf(cpus().keySet());
    }

    @Override
    public List<NodeSlots> nodes(int coresPerRank, boolean ranksAreTasks) {
        List<NodeSlots> nodes = cpus().entrySet().stream()
                .filter(node -> node.getValue() >= coresPerRank)
                .map(node -> new NodeSlots(node.getKey(), node.getValue() / coresPerRank))
                .toList();
        if (nodes.isEmpty()) {
            throw variables.tooFewCpus(coresPerRank);
        }
        return nodes;
    }

    @Override
    public Optional<Integer> cpusOn(String node) {
        try {
            Map<String, Integer> cpus = cpus();
            return Optional.ofNullable(cpus.get(node))
                    .or(() -> cpus.keySet().stream()
                            .filter(name ->
                                    NodeNames.match(name, node) || (ThisNode.isNamed(node) && ThisNode.isNamed(name)))
                            .findFirst()
                            .map(cpus::get));
        } catch (OffloadException unreadable) {
            // Then the user has named the nodes.
            return Optional.empty();
        }
    }

    @Override
    public VariableChanges forMpiexec(List<String> otherNodes) {
        // Few builds have the components tm and lsf, and they would need the nodes from pbs and lsf.
        VariableChanges changes =
                new VariableChanges().set("PRTE_MCA_ras", "^pbs,lsf").set("PRTE_MCA_plm", "ssh");
        // `offload env` may have left it.
        changes.remove(List.of(HOST_FILE));
        // The scheduler knows no other name of a node, such as n2-ib.
        boolean inJob = otherNodes.stream().allMatch(node -> cpusOn(node).isPresent());
        if (!otherNodes.isEmpty() && inJob && NAMES_OF_AGENT.stream().noneMatch(variables::has)) {
            // Through bash, because each daemon looks for the agent's first word on its own node.
            changes.set(AGENT, "bash " + JobAgent.provide(CacheFolder.root()) + " " + variables.scheduler());
            // Only the job's first node is sure to know the others, and each agent lasts as long as its daemon.
            changes.set("PRTE_MCA_plm_ssh_no_tree_spawn", 1);
            changes.set("PRTE_MCA_plm_ssh_num_concurrent", otherNodes.size() + 1);
        }
        return changes;
    }

    @Override
    public VariableChanges forPlainMpiexec() {
        List<String> names = nodeNames();
        ThisNode.learnNames(names);
        List<String> others =
                names.stream().filter(node -> !ThisNode.isNamed(node)).toList();
        VariableChanges changes = forMpiexec(others);
        return others.isEmpty() || !variables.has(hostFile)
                ? changes
                : changes.set(HOST_FILE, variables.text(hostFile));
    }
}
