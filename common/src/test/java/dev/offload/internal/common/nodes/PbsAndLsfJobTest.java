package dev.offload.internal.common.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.common.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PbsAndLsfJobTest {
    private final Map<String, String> variables = new HashMap<>();

    @TempDir
    Path folder;

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        2:ncpus=4                         | a b             | 4 | 4  | a:4,b:4
        2:ncpus=4, not confined           | a b             | 4 | 64 | a:4,b:4
        2:ncpus=4:mpiprocs=4              | a a a a b b b b | 4 | 4  | a:4,b:4
        2:ncpus=4:mpiprocs=2              | a a b b         | 4 | 4  | a:4,b:4
        2:ncpus=8:mpiprocs=2:ompthreads=4 | a a b b         | 4 | 8  | a:8,b:8
        the same, not confined            | a a b b         | 4 | 64 | a:4,b:4
        3:ncpus=2, two on one node        | a b a           | 2 | 4  | a:4,b:2
        Torque's nodes=2:ppn=2            | a a b b         |   | 64 | a:2,b:2
        """)
    void aPbsJobHasTheCpusOfItsChunks(String request, String lines, String ncpus, int usable, String cpus)
            throws IOException {
        inPbs(lines.replace(' ', '\n') + "\n");
        variables.put("NCPUS", ncpus == null ? "" : ncpus);

        assertThat(new PbsJob(variables, usable).nodes(1, true)).isEqualTo(NodeSlots.parseList(cpus));
    }

    @Test
    void aNodeFileThatWasEditedReadsTheSame() throws IOException {
        inPbs("\uFEFFA.site\r\n\r\na.site\r\nb.site");

        assertThat(settings().nodes()).isEqualTo(NodeSlots.parseList("a.site:2,b.site:1"));
        assertThat(job().cpusOn("a")).contains(2);
    }

    @Test
    void aNodeFileThatCannotBeUsedIsNamedUnlessTheUserNamesTheNodes() throws IOException {
        Path file = inPbs("\n");
        assertThatThrownBy(this::settings).hasMessageContainingAll("PBS's PBS_NODEFILE='" + file, "names no node");

        Files.delete(file);
        assertThatThrownBy(this::settings).hasMessageContainingAll("cannot be read", "--hosts");

        variables.put("OFFLOAD_HOSTS", "a:2");
        assertThat(settings().ranks()).isEqualTo(2);
        assertThat(job().cpusOn("a")).isEmpty();
    }

    @Test
    void anLsfJobHasItsSlotsFromWhicheverVariableIsSet() throws IOException {
        variables.put("LSB_JOBID", "7");
        assertThat(SchedulerJob.of(variables)).isEmpty();

        variables.put("LSB_HOSTS", "a a b");
        assertThat(settings().nodes()).isEqualTo(NodeSlots.parseList("a:2,b:1"));
        variables.put("LSB_DJOB_HOSTFILE", write("a\nb\nb\n").toString());
        assertThat(settings().nodes()).isEqualTo(NodeSlots.parseList("a:1,b:2"));
        variables.put("LSB_MCPU_HOSTS", "a 1 b 4 a 2 ");
        assertThat(settings().nodes()).isEqualTo(NodeSlots.parseList("a:3,b:4"));

        variables.put("LSB_MCPU_HOSTS", "a 1 b");
        assertThatThrownBy(this::settings).hasMessageStartingWith("LSF's LSB_MCPU_HOSTS='a 1 b' cannot be used");
    }

    @Test
    void ranksFillTheCoresThatLsfBindsAJobTo() throws IOException {
        variables.putAll(Map.of("LSB_JOBID", "7", "LSB_MCPU_HOSTS", "a 2 b 1"));
        variables.put("LSB_AFFINITY_HOSTFILE", write("").toString());
        assertThat(settings().ranks()).isEqualTo(3);

        variables.put(
                "LSB_AFFINITY_HOSTFILE",
                write("a 0,1,2 0 2\na 4,5,6 1 2\nb 0,1,2\n").toString());
        assertThat(job().cpusOn("a")).contains(6);
        variables.put("OFFLOAD_CORES_PER_RANK", "4");
        assertThat(settings().nodes()).isEqualTo(NodeSlots.parseList("a:1"));
        variables.put("OFFLOAD_CORES_PER_RANK", "7");
        assertThatThrownBy(this::settings).hasMessageStartingWith("no node of the LSF job has the 7 CPUs");
    }

    @Test
    void theAgentIsKeptOutOfACacheThatMpiexecCannotName() throws IOException {
        assertThat(JobAgent.provide(folder)).hasParent(folder).content().contains("pbs_tmrsh");

        Path spare = JobAgent.provide(folder.resolve("my cache"));
        assertThat(spare.toString()).doesNotContain(" ");
        assertThat(spare).hasSameTextualContentAs(JobAgent.provide(folder));
    }

    private Path inPbs(String lines) throws IOException {
        Path file = write(lines);
        variables.putAll(Map.of("PBS_JOBID", "7.head", "PBS_NODEFILE", file.toString()));
        return file;
    }

    private Path write(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "nodes", ""), text);
    }

    private SchedulerJob job() {
        return SchedulerJob.of(variables).orElseThrow();
    }

    private Settings settings() {
        return Settings.resolve(Map.of(), new Properties(), variables);
    }
}
