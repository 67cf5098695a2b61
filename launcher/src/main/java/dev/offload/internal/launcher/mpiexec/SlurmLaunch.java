package dev.offload.internal.launcher.mpiexec;

import dev.offload.internal.common.nodes.SlurmJob;
import dev.offload.internal.common.openmpi.OpenMpi;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * What mpiexec needs inside a Slurm job. Slurm signals every process of a job, or of its steps, and those below the
 * supervisor must live on until the tasks have saved. So they are made deaf to it, and only the supervisor listens.
 */
final class SlurmLaunch {
    /** Open MPI's launcher and daemons set a handler of their own, so for them it is blocked. */
    private static final String BLOCK = "env --block-signal=TERM,USR1,USR2";

    /** Through a variable, because mpiexec cuts a parameter off at an equals sign as it passes it to its daemons. */
    private static final String IGNORE = "env -S${OFFLOAD_IGNORE_SIGNALS}";

    private final SlurmJob job;
    private final boolean canShield = succeeds(BLOCK + " true");

    SlurmLaunch(SlurmJob job) {
        this.job = job;
    }

    /** Sets srun up for a step of one process a node, beside any other, that sees all that the job has there. */
    static void prepareStep(Map<String, String> environment) {
        environment
                .keySet()
                .removeAll(List.of(
                        "SLURM_GPUS_PER_TASK",
                        "SLURM_TRES_PER_TASK",
                        "SLURM_NTASKS_PER_GPU",
                        "SLURM_GPU_BIND",
                        "SLURM_GPUS"));
        environment.put("SLURM_OVERLAP", "1");
        // `sbatch --export=NONE` would leave the daemons without a PATH.
        environment.put("SLURM_EXPORT_ENV", "ALL");
    }

    /** Hosts then ignore SIGTERM. It needs the env of coreutils 8.31. */
    boolean shields() {
        return canShield;
    }

    List<String> commandPrefix() {
        return canShield ? Words.split(BLOCK) : List.of();
    }

    /** Exits 0 if the job can still use the node. */
    ProcessBuilder forProbe(String node) {
        ProcessBuilder probe =
                new ProcessBuilder("srun", "--nodes=1", "--ntasks=1", "--mpi=none", "--nodelist=" + node, "true");
        prepareStep(probe.environment());
        return probe;
    }

    /** Once mpiexec does not read the job's nodes, it no longer tells srun where its daemons go. It unsets the variable for this. */
    List<String> flagsFor(List<String> otherNodes) {
        String placement = "--nodes=" + otherNodes.size() + " --nodelist=" + String.join(",", otherNodes);
        return List.of("--prtemca", "plm_slurm_args", placement);
    }

    void prepare(Map<String, String> environment, OpenMpi openMpi) {
        prepareStep(environment);
        // Or it would take all of the job's nodes, lost ones too, and none outside it, such as that of salloc's shell.
        environment.put("PRTE_MCA_ras", "^slurm");
        if (canShield) {
            environment.put(
                    "PRTE_MCA_prte_launch_agent", BLOCK + " " + openMpi.prefix().resolve("bin/prted"));
            environment.put("PRTE_MCA_odls_base_exec_agent", IGNORE);
            environment.put("OFFLOAD_IGNORE_SIGNALS", "--ignore-signal=TERM,USR1,USR2");
            // A JVM uses SIGUSR2 itself, and crashes on a stray one, unless it is given another: here SIGRTMIN+5.
            environment.put("_JAVA_SR_SIGNUM", "39");
        }
    }

    /** srun numbers its nodes in the job's order, whatever order they are named in, and mpiexec goes by the numbers. */
    List<String> inOrder(List<String> nodes) {
        List<String> names = job.nodeNames();
        return nodes.stream().sorted(Comparator.comparingInt(names::indexOf)).toList();
    }

    private static boolean succeeds(String command) {
        try {
            return new ProcessBuilder(Words.split(command))
                            .redirectError(ProcessBuilder.Redirect.DISCARD)
                            .start()
                            .onExit()
                            .join()
                            .exitValue()
                    == 0;
        } catch (IOException e) {
            return false;
        }
    }
}
