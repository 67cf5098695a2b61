package dev.offload.internal.common.nodes;

import dev.offload.OffloadException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The Slurm job that a process runs in, from the variables that sbatch, salloc and srun set. */
public final class SlurmJob implements SchedulerJob {
    private static final String NODES = "SLURM_JOB_NODELIST";
    /** Slurm's own steps have numbers from here on, such as the one in which salloc may start its shell. */
    private static final long FIRST_SPECIAL_STEP = 0xFFFF_FFF0L;

    private final JobVariables variables;
    private @Nullable List<String> expandedNames;

    private SlurmJob(Map<String, String> variables) {
        this.variables = new JobVariables("Slurm", variables);
    }

    /** A shell that has come by ssh may have the job's id, but not its nodes. */
    public static Optional<SlurmJob> of(Map<String, String> variables) {
        return Optional.of(new SlurmJob(variables)).filter(job -> job.has("SLURM_JOB_ID") && job.has(NODES));
    }

    public String id() {
        return variables.text("SLURM_JOB_ID");
    }

    public boolean wasRequeued() {
        return has("SLURM_RESTART_COUNT") && !"0".equals(variables.text("SLURM_RESTART_COUNT"));
    }

    /** How many copies of this process srun has started; 0 if it was not started by srun. */
    public int copiesUnderSrun() {
        String step = variables.text("SLURM_STEP_ID");
        if (!step.matches("\\d{1,10}") || Long.parseLong(step) >= FIRST_SPECIAL_STEP) {
            return 0;
        }
        return has("SLURM_STEP_NUM_TASKS") ? read("SLURM_STEP_NUM_TASKS", Counts::parse) : 1;
    }

    public static OffloadException refusalOfSrun() {
        return new OffloadException("a run cannot be started by srun, under which Open MPI does not survive a fault."
                + " Put `offload run` in an sbatch script, or type it in the shell of salloc, without srun: it starts"
                + " its ranks on the job's nodes itself.");
    }

    /** Expanded once, because every question about one node needs them all. */
    @Override
    public synchronized List<String> nodeNames() {
        if (expandedNames == null) {
            expandedNames = List.copyOf(read(NODES, SlurmLists::nodes));
        }
        return expandedNames;
    }

    /** The node on which this process runs, as Slurm names it. Empty in a shell outside the job's nodes. */
    public Optional<String> ownNode() {
        return has("SLURMD_NODENAME")
                ? Optional.of(read("SLURMD_NODENAME", name -> name))
                : nodeNames().stream().filter(ThisNode::isNamed).findFirst();
    }

    @Override
    public Optional<Integer> cpusPerTask() {
        return has("SLURM_CPUS_PER_TASK") ? Optional.of(read("SLURM_CPUS_PER_TASK", Counts::parse)) : Optional.empty();
    }

    @Override
    public Optional<Integer> cpusOn(String node) {
        List<String> names = nodeNames();
        String name = slurmName(node);
        return names.contains(name) && has("SLURM_JOB_CPUS_PER_NODE")
                ? Optional.of(perNode("SLURM_JOB_CPUS_PER_NODE", names.size()).get(names.indexOf(name)))
                : Optional.empty();
    }

    /** Slurm counts in MiB, and says 0 for all of it. */
    @Override
    public Optional<Long> memoryOn(String node) {
        return cpusOn(node)
                .map(cpus -> has("SLURM_MEM_PER_NODE")
                        ? read("SLURM_MEM_PER_NODE", Long::parseLong)
                        : has("SLURM_MEM_PER_CPU") ? cpus * read("SLURM_MEM_PER_CPU", Long::parseLong) : 0)
                .filter(mebibytes -> mebibytes > 0)
                .map(mebibytes -> mebibytes << 20);
    }

    /** Slurm may give a job more CPUs than it asked for. */
    @Override
    public List<NodeSlots> nodes(int coresPerRank, boolean ranksAreTasks) {
        List<String> names = nodeNames();
        List<Integer> cpus = perNode("SLURM_JOB_CPUS_PER_NODE", names.size());
        boolean askedForTasks = has("SLURM_NTASKS") || has("SLURM_NTASKS_PER_NODE");
        List<Integer> most = ranksAreTasks && askedForTasks ? perNode("SLURM_TASKS_PER_NODE", names.size()) : cpus;
        String own = ownNode().orElse("");
        List<NodeSlots> nodes = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            // Slurm's name for a node need not be its host name, by which Open MPI knows its own.
            String name = names.get(i).equals(own) && !ThisNode.isNamed(own) ? ThisNode.name() : names.get(i);
            int slots = Math.min(cpus.get(i) / coresPerRank, most.get(i));
            if (slots > 0) {
                nodes.add(new NodeSlots(name, slots));
            }
        }
        if (nodes.isEmpty()) {
            throw variables.tooFewCpus(coresPerRank);
        }
        return List.copyOf(nodes);
    }

    /** srun numbers its nodes in the job's order, whatever order they are named in, and mpiexec goes by the numbers. */
    @Override
    public List<String> inOrder(List<String> otherNodes) {
        Map<String, Integer> places = new HashMap<>();
        nodeNames().forEach(name -> places.put(NodeNames.plain(name), places.size()));
        return otherNodes.stream()
                .sorted(Comparator.comparingInt(node -> places.getOrDefault(NodeNames.plain(node), -1)))
                .toList();
    }

    @Override
    public VariableChanges forMpiexec(List<String> otherNodes) {
        return steps().forDaemons(otherNodes);
    }

    /**
     * Once mpiexec does not read the job's nodes, it no longer tells srun where its daemons go. It also unsets the variable
     * in which Slurm, from 23.11 on, asks for {@code --external-launcher}.
     */
    @Override
    public List<String> mpiexecFlags(List<String> otherNodes) {
        String arguments = variables.text("PRTE_MCA_plm_slurm_args") + " --nodes=" + otherNodes.size() + " --nodelist="
                + otherNodes.stream().map(this::slurmName).collect(Collectors.joining(","));
        return List.of("--prtemca", "plm_slurm_args", arguments.strip());
    }

    /** It reads the job's nodes itself. */
    @Override
    public VariableChanges forPlainMpiexec() {
        return new VariableChanges();
    }

    public SlurmSteps steps() {
        return new SlurmSteps(variables, this::slurmName);
    }

    /** One of a run's nodes as Slurm spells it, to which letter case matters. */
    public String slurmName(String node) {
        return ThisNode.isNamed(node)
                ? ownNode().orElse(node)
                : nodeNames().stream()
                        .filter(node::equalsIgnoreCase)
                        .findFirst()
                        .orElse(node);
    }

    private List<Integer> perNode(String variable, int nodes) {
        return read(variable, text -> {
            List<Integer> counts = SlurmLists.counts(text);
            if (counts.size() != nodes) {
                throw new IllegalArgumentException("it is for " + counts.size() + " nodes, and the job has " + nodes);
            }
            return counts;
        });
    }

    private boolean has(String variable) {
        return variables.has(variable);
    }

    private <T> T read(String variable, Function<String, T> parser) {
        return variables.read(variable, parser);
    }
}
