package dev.offload.internal.common.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.ShellVariables;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.settings.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlurmJobTest {
    private final Map<String, String> variables = new HashMap<>(Map.of(
            "SLURM_JOB_ID", "7",
            "SLURM_JOB_NODELIST", "c[09-10],gpu1",
            "SLURM_JOB_CPUS_PER_NODE", "72(x2),36",
            "SLURM_TASKS_PER_NODE", "2(x2),1"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        n1                      | n1
        lx[15,18,32-33]         | lx15 lx18 lx32 lx33
        n[8-11]                 | n8 n9 n10 n11
        n[008-010],login        | n008 n009 n010 login
        rack[0-1]_blade[0-1]    | rack0_blade0 rack0_blade1 rack1_blade0 rack1_blade1
        a-[1,3]-ib,b[2].example | a-1-ib a-3-ib b2.example
        """)
    void hostListsExpand(String list, String nodes) {
        assertThat(SlurmLists.nodes(list)).containsExactly(nodes.split(" ", 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        SLURM_JOB_NODELIST      | n[1-3                | its brackets do not match
        SLURM_JOB_NODELIST      | n[3-1]               | the range 3-1 runs backwards
        SLURM_JOB_NODELIST      | n[a]                 | is not a number or a range
        SLURM_JOB_NODELIST      | n[0-999999999999]    | it has more than 65536 nodes
        SLURM_JOB_CPUS_PER_NODE | 4(x2)                | it is for 2 nodes, and the job has 3
        SLURM_JOB_CPUS_PER_NODE | 4(x999999999)        | it has more than 65536 nodes
        SLURM_JOB_CPUS_PER_NODE | 4x3                  | is not a count
        """)
    void aWrongVariableIsNamed(String variable, String value, String problem) {
        variables.put(variable, value);

        assertThatThrownBy(this::settings)
                .isInstanceOf(OffloadException.class)
                .hasMessageContainingAll(variable + "='" + value + "' cannot be used: ", problem);
    }

    @Test
    void ranksFillTheCpusOfTheJob() {
        assertThat(settings().nodes()).isEqualTo(NodeSlots.parseList("c09:72,c10:72,gpu1:36"));

        variables.put("OFFLOAD_CORES_PER_RANK", "40");
        assertThat(settings().nodes()).isEqualTo(NodeSlots.parseList("c09:1,c10:1"));

        variables.put("OFFLOAD_CORES_PER_RANK", "80");
        assertThatThrownBy(this::settings).hasMessageStartingWith("no node of the Slurm job has the 80 CPUs");
    }

    @Test
    void aJobThatAsksForTasksGetsARankForEachUnlessItSizesThemItself() {
        variables.putAll(Map.of("SLURM_NTASKS", "5", "SLURM_CPUS_PER_TASK", "8"));
        assertThat(settings().nodes()).isEqualTo(NodeSlots.parseList("c09:2,c10:2,gpu1:1"));
        assertThat(settings().count(Setting.CORES_PER_RANK)).isEqualTo(8);

        variables.put("OFFLOAD_CORES_PER_RANK", "36");
        assertThat(settings().count(Setting.CORES_PER_RANK)).isEqualTo(36);
        variables.put("OFFLOAD_CORES_PER_RANK", "18");
        assertThat(settings().ranks()).isEqualTo(10);
    }

    @Test
    void namedNodesWinAndThisNodeGoesByItsHostName() {
        variables.put("SLURMD_NODENAME", "c10");
        assertThat(settings().nodes()).extracting(NodeSlots::name).containsExactly("c09", ThisNode.name(), "gpu1");

        variables.put("OFFLOAD_HOSTS", "gpu1:3");
        assertThat(settings().nodes()).containsExactly(new NodeSlots("gpu1", 3));
    }

    @Test
    void onlyAStepOfSrunsCountsAsOne() {
        SlurmJob job = SlurmJob.of(variables).orElseThrow();
        assertThat(job.copiesUnderSrun()).isZero();

        variables.putAll(Map.of("SLURM_STEP_ID", "0", "SLURM_STEP_NUM_TASKS", "4"));
        assertThat(job.copiesUnderSrun()).isEqualTo(4);

        variables.put("SLURM_STEP_ID", "4294967290");
        assertThat(job.copiesUnderSrun()).as("in salloc's interactive step").isZero();
    }

    @Test
    void gpusAreCountedFromTheJobsDetails() {
        String details = """
               NumNodes=5 NumCPUs=10 NumTasks=5 CPUs/Task=2 ReqB:S:C:T=0:0:*:*
               JOB_GRES=gpu:8
                 Nodes=n[2-3] CPU_IDs=2-3 Mem=0 GRES=gpu:2(IDX:0-1)
                 Nodes=n4 CPU_IDs=0,2 Mem=0 GRES=gpu:a100:2(IDX:0,2),gpu:1g.5gb:1(IDX:3),nic:1(IDX:0)
                 Nodes=n5 CPU_IDs=2-3 Mem=0 GRES=gpu:2080:1(IDX:0)
                 Nodes=n6 CPU_IDs=2-3 Mem=0 GRES=
            """;

        assertThat(SlurmSteps.gpusByNode(details)).isEqualTo(Map.of("n2", 2, "n3", 2, "n4", 3, "n5", 1, "n6", 0));
    }

    @Test
    void aRanksChildrenAreInTheJobAsTheShellHadIt() {
        variables.put("PRTE_MCA_plm_slurm_args", "--of-the-daemon");
        Map.copyOf(variables).forEach((name, value) -> variables.put(ShellVariables.SHELL + name, value));
        variables.put(ShellVariables.SHELL + "PRTE_MCA_plm_slurm_args", "--external-launcher");

        assertThat(SchedulerJob.ofChildren(variables).orElseThrow().mpiexecFlags(List.of("c10", "gpu1")))
                .endsWith("--external-launcher --nodes=2 --nodelist=c10,gpu1");
    }

    @Test
    void srunGetsTheNodesInSlurmsOwnLetterCase() {
        variables.put("SLURM_JOB_NODELIST", "C[09-10],GPU1");
        SlurmJob job = SlurmJob.of(variables).orElseThrow();

        assertThat(job.mpiexecFlags(job.inOrder(List.of("gpu1", "c10")))).endsWith("--nodes=2 --nodelist=C10,GPU1");
        assertThat(job.cpusOn("gpu1")).contains(36);
    }

    @Test
    void slurmGoesBeforeTheVariablesThatItSetsForPbsScripts() {
        variables.putAll(Map.of("PBS_JOBID", "7", "PBS_NODEFILE", "/nowhere"));

        assertThat(settings().ranks()).isEqualTo(180);
    }

    private Settings settings() {
        return Settings.resolve(Map.of(), new Properties(), variables);
    }
}
