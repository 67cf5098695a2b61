package dev.offload.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A program that a task or main starts behaves as it does from the user's shell. */
class ChildEnvironmentTest {
    private static final String PROGRAM = " -cp \"$TESTS\" 'dev.offload.it.ChildEnvironmentTest$Starts'";

    /** Leaves out what a shell sets, and what Offload means a child to have. */
    private static final String DESCRIBE = """
            env | grep -vE '^(_|SHLVL|OLDPWD|OMP_NUM_THREADS|OFFLOAD_OPENMPI|OMPI_ALLOW_RUN_AS_ROOT.*)=' | sort
            sh -c 'kill -TERM $$; echo deaf' 2>/dev/null || echo ended
            """;

    @RegisterExtension
    final Shell shell = new Shell();

    @Offload
    static String run(String script, Map<String, String> changes) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("sh", "-c", script).redirectErrorStream(true);
        // Java passes the variables on in another way once they have been looked at.
        if (!changes.isEmpty()) {
            builder.environment().putAll(changes);
        }
        return new String(builder.start().getInputStream().readAllBytes(), UTF_8);
    }

    static final class Starts {
        private Starts() {}

        public static void main(String[] args) throws IOException {
            String script = "sh describe 2>&1 | diff from-shell -";
            assertThat(run(script, Map.of())).isEmpty();
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                ChildEnvironmentTestTasks tasks = ChildEnvironmentTestTasks.on(runtime);
                for (Map<String, String> changes : List.of(Map.<String, String>of(), Map.of("SHLVL", "9"))) {
                    assertThat(run(script, changes)).isEmpty();
                    assertThat(tasks.run(script, changes).join()).isEmpty();
                }
                assertThat(tasks.run(
                                        "echo $OMPI_MCA_mine $OMPI_MCA_pml",
                                        Map.of("OMPI_MCA_mine", "2", "OMPI_MCA_pml", "cm"))
                                .join())
                        .isEqualTo("2 cm\n");
                assertThat(tasks.run("\"$MPI/bin/mpiexec\" --oversubscribe -n 2 ./size", Map.of())
                                .join())
                        .isEqualTo("2\n2\n");
            }
        }
    }

    @Test
    void underTheSupervisorInASlurmJob() throws Exception {
        shell.run(
                0,
                prepare(
                                "export SLURM_JOB_ID=7 SLURM_JOB_NODELIST=localhost SLURM_JOB_CPUS_PER_NODE=2 SLURM_TASKS_PER_NODE=2")
                        + "offload run -n 1" + PROGRAM);
    }

    @Test
    @Tag("soak")
    void underPlainMpiexec() throws Exception {
        shell.run(0, prepare("eval \"$(offload env)\"; export OFFLOAD_RANKS=1") + "mpiexec -n 1 java" + PROGRAM);
    }

    private String prepare(String more) throws IOException {
        Files.writeString(shell.folder().resolve("describe"), DESCRIBE);
        Files.writeString(shell.folder().resolve("size.c"), """
                #include <mpi.h>
                #include <stdio.h>
                int main(void) { int n; MPI_Init(0, 0); MPI_Comm_size(MPI_COMM_WORLD, &n); printf("%d\\n", n); return MPI_Finalize(); }
                """);
        return "export MPI=$(offload openmpi) OMPI_MCA_mine=1 PRTE_MCA_ras=^slurm LD_LIBRARY_PATH=/mine;"
                + " export JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1; \"$MPI/bin/mpicc\" -o size size.c; " + more
                + "; sh describe >from-shell 2>&1; grep -q ended from-shell; ";
    }
}
