package dev.offload.internal.launcher.mpiexec;

import dev.offload.internal.common.nodes.SlurmJob;
import dev.offload.internal.common.openmpi.OpenMpi;
import dev.offload.internal.settings.Words;
import java.io.IOException;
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

    /** Hosts then ignore SIGTERM. It needs the env of coreutils 8.31. */
    boolean shields() {
        return canShield;
    }

    List<String> commandPrefix() {
        return canShield ? Words.split(BLOCK) : List.of();
    }

    /** Exits 0 if the job can still use the node. */
    ProcessBuilder forProbe(String node) {
        ProcessBuilder probe = new ProcessBuilder(
                "srun", "--nodes=1", "--ntasks=1", "--mpi=none", "--nodelist=" + job.slurmName(node), "true");
        job.steps().withoutGpus().applyTo(probe.environment());
        return probe;
    }

    void prepare(Map<String, String> environment, OpenMpi openMpi) {
        if (canShield) {
            environment.put(
                    "PRTE_MCA_prte_launch_agent", BLOCK + " " + openMpi.prefix().resolve("bin/prted"));
            environment.put("PRTE_MCA_odls_base_exec_agent", IGNORE);
            environment.put("OFFLOAD_IGNORE_SIGNALS", "--ignore-signal=TERM,USR1,USR2");
            // A JVM uses SIGUSR2 itself, and crashes on a stray one, unless it is given another: here SIGRTMIN+5.
            environment.put("_JAVA_SR_SIGNUM", "39");
        }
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
