package dev.offload.internal.common.nodes;

import dev.offload.internal.common.launch.ShellVariables;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The job of Slurm, PBS or LSF that a process runs in, from the variables that the scheduler sets. */
public interface SchedulerJob {
    /** Slurm comes first, because it can set some of the others' variables for scripts that were written for them. */
    static Optional<SchedulerJob> of(Map<String, String> variables) {
        return SlurmJob.of(variables)
                .map(SchedulerJob.class::cast)
                .or(() -> PbsJob.of(variables))
                .or(() -> LsfJob.of(variables));
    }

    /** For a host or a rank: the job as the programs that it starts see it, without the launchers' changes. */
    static Optional<SchedulerJob> ofChildren(Map<String, String> variables) {
        Map<String, String> shells = new HashMap<>(variables);
        if (variables.keySet().stream().anyMatch(name -> name.startsWith(ShellVariables.SHELL))) {
            shells.keySet().removeIf(name -> name.matches("(OMPI|PRTE|SLURM)_.*"));
            variables.forEach((name, value) -> {
                if (name.startsWith(ShellVariables.SHELL)) {
                    shells.put(name.substring(ShellVariables.SHELL.length()), value);
                }
            });
        }
        return of(shells);
    }

    /** Whether it is one of the variables that tell of a job. */
    static boolean isJobVariable(String name) {
        return name.matches("(SLURM|PBS|LSB)_.*");
    }

    /** As the scheduler names them, in its order. */
    List<String> nodeNames();

    /**
     * A node has a slot for each rank that its CPUs can hold.
     *
     * @param ranksAreTasks whether a number of tasks that the job asked for limits the slots
     */
    List<NodeSlots> nodes(int coresPerRank, boolean ranksAreTasks);

    /** The CPUs that the job has on a node, as {@link #nodes} names it. Empty for one that is not the job's. */
    Optional<Integer> cpusOn(String node);

    /** The same for its memory, in bytes, if the scheduler tells. */
    default Optional<Long> memoryOn(String node) {
        return Optional.empty();
    }

    default Optional<Integer> cpusPerTask() {
        return Optional.empty();
    }

    /** The order in which an mpiexec must be given these nodes, which are not its own. */
    default List<String> inOrder(List<String> otherNodes) {
        return otherNodes;
    }

    /**
     * Has an mpiexec use just the nodes that it is given, and start its daemons there by the scheduler's means. By itself
     * it would take all of the job's nodes, lost ones too, and none outside the job.
     */
    VariableChanges forMpiexec(List<String> otherNodes);

    /** What goes with {@link #forMpiexec} on its command line, if there are other nodes. */
    default List<String> mpiexecFlags(List<String> otherNodes) {
        return List.of();
    }

    /** Has an mpiexec that is given no nodes start its daemons on all of the job's. */
    VariableChanges forPlainMpiexec();
}
