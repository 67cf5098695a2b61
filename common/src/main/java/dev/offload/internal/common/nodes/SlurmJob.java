package dev.offload.internal.common.nodes;

import dev.offload.OffloadException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The Slurm job that a process runs in, from the variables that sbatch, salloc and srun set. */
public final class SlurmJob {
    private static final String NODES = "SLURM_JOB_NODELIST";
    /** Slurm's own steps have numbers from here on, such as the one in which salloc may start its shell. */
    private static final long FIRST_SPECIAL_STEP = 0xFFFF_FFF0L;

    private final Map<String, String> variables;

    private SlurmJob(Map<String, String> variables) {
        this.variables = variables;
    }

    /** A shell that has come by ssh may have the job's id, but not its nodes. */
    public static Optional<SlurmJob> of(Map<String, String> variables) {
        return Optional.of(new SlurmJob(variables)).filter(job -> job.has("SLURM_JOB_ID") && job.has(NODES));
    }

    public String id() {
        return read("SLURM_JOB_ID", id -> id);
    }

    public boolean wasRequeued() {
        return has("SLURM_RESTART_COUNT") && !"0".equals(variables.get("SLURM_RESTART_COUNT"));
    }

    /** How many copies of this process srun has started; 0 if it was not started by srun. */
    public int copiesUnderSrun() {
        String step = variables.getOrDefault("SLURM_STEP_ID", "");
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

    /** As Slurm names them, in its order. */
    public List<String> nodeNames() {
        return read(NODES, SlurmLists::nodes);
    }

    /** The node on which this process runs, as Slurm names it. Empty in a shell outside the job's nodes. */
    public Optional<String> ownNode() {
        return has("SLURMD_NODENAME")
                ? Optional.of(read("SLURMD_NODENAME", name -> name))
                : nodeNames().stream().filter(ThisNode::isNamed).findFirst();
    }

    public Optional<Integer> cpusPerTask() {
        return has("SLURM_CPUS_PER_TASK") ? Optional.of(read("SLURM_CPUS_PER_TASK", Counts::parse)) : Optional.empty();
    }

    /** The CPUs that the job has on a node, as {@link #nodes} names it. Empty for one that is not the job's. */
    public Optional<Integer> cpusOn(String node) {
        List<String> names = nodeNames();
        String name = ThisNode.isNamed(node) ? ownNode().orElse(node) : node;
        return names.contains(name) && has("SLURM_JOB_CPUS_PER_NODE")
                ? Optional.of(perNode("SLURM_JOB_CPUS_PER_NODE", names.size()).get(names.indexOf(name)))
                : Optional.empty();
    }

    /** The same for its memory, in bytes. Slurm counts in MiB, and says 0 for all of it. */
    public Optional<Long> memoryOn(String node) {
        return cpusOn(node)
                .map(cpus -> has("SLURM_MEM_PER_NODE")
                        ? read("SLURM_MEM_PER_NODE", Long::parseLong)
                        : has("SLURM_MEM_PER_CPU") ? cpus * read("SLURM_MEM_PER_CPU", Long::parseLong) : 0)
                .filter(mebibytes -> mebibytes > 0)
                .map(mebibytes -> mebibytes << 20);
    }

    /**
     * A node has a slot for each rank that its CPUs can hold. Slurm may give a job more CPUs than it asked for.
     *
     * @param ranksAreTasks whether a number of tasks that the job asked for limits the slots
     */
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
            throw new OffloadException("no node of the Slurm job has the " + coresPerRank
                    + " CPUs that a rank needs. Ask Slurm for more, or lower cores-per-rank.");
        }
        return List.copyOf(nodes);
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
        return !variables.getOrDefault(variable, "").isBlank();
    }

    private <T> T read(String variable, Function<String, T> parser) {
        String text = variables.getOrDefault(variable, "").strip();
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new OffloadException("Slurm's " + variable + "='" + text + "' cannot be used: " + e.getMessage()
                    + ". Name the nodes with --hosts.");
        }
    }
}
