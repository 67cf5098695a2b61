package dev.offload.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.offload.Command;
import dev.offload.Gang;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.internal.settings.Words;
import dev.offload.internal.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The libraries that a clone does not use by itself. Each runs a gang, an MPI command and a kill, on one node and on two. */
@Tag("soak")
class OtherOpenMpisTest {
    @RegisterExtension
    final Shell shell = new Shell();

    @TempDir
    Path folder;

    @Test
    void aSitesModuleWithoutJava() throws Exception {
        assumeTrue(shell.start("command -v micromamba").status() == 0, "there is no micromamba");
        Path site = Shell.CHECKOUT.resolve("integration-tests/target/site-openmpi");
        shell.run(
                0,
                "[ -e %1$s/bin/mpiexec ] || micromamba create -yq -p %1$s -c conda-forge 'openmpi=5.0.11=h*'"
                        .formatted(site));
        assertThat(site.resolve("lib/mpi.jar")).doesNotExist();
        // The module's own libprrte, which lacks the patches, is then first on the search path.
        String module = "export PATH=%1$s/bin:$PATH LD_LIBRARY_PATH=%1$s/lib OPAL_PREFIX=%1$s OFFLOAD_OPENMPI=%1$s; "
                .formatted(site);
        shell.run(0, module + "offload openmpi; OMPI_CC=gcc mpicc -o sum " + sumSource());
        assertRunsOn(site, module, "offload");
    }

    @Test
    void theArchivesBuildWithoutACompilerOrANetwork() throws Exception {
        Path archive = Shell.CHECKOUT.resolve("target/offload-" + System.getProperty("offloadVersion") + ".tar.gz");
        String setUp = "export OFFLOAD_OPENMPI= OFFLOAD_CACHE=" + folder.resolve("cache") + "; ";
        String without = setUp + "export PATH=" + folder.resolve("missing") + ":$PATH; ";
        shell.run(0, "mkdir archive; tar -xzf " + Words.quote(archive.toString()) + " --strip-components=1 -C archive");
        shell.run(
                0,
                "mkdir %1$s; for tool in gcc cc make perl micromamba apt-get curl; do ln -s /bin/false %1$s/$tool; done"
                        .formatted(folder.resolve("missing")));
        Shell.Command first = shell.run(0, without + "archive/bin/offload openmpi");
        assertThat(first.errors()).isEmpty();
        Path prefix = Path.of(first.output().strip());
        shell.run(0, prefix + "/bin/mpicc -o sum " + sumSource());
        assertRunsOn(prefix.resolve("library").toRealPath(), without, "archive/bin/offload");
    }

    private void assertRunsOn(Path library, String setUp, String offload) throws Exception {
        String run = " " + offload + " run --fault 'kill-rank at during-task of OtherOpenMpisTest.echo call 2' ";
        String program = " -cp \"$TESTS\" '" + Program.class.getName() + "' " + library.toRealPath();
        assertRan(shell.run(0, setUp + run + "-n 2" + program), 1);
        try (Cluster cluster = new Cluster(2, Files.createDirectory(folder.resolve("cluster")))) {
            assertRan(shell.run(0, setUp + cluster.shellOn("n1") + run + "--hosts n1:1,n2:1" + program), 2);
        }
    }

    private static String sumSource() {
        return Words.quote(Shell.CHECKOUT + "/integration-tests/src/test/resources/programs/sum.c");
    }

    private static void assertRan(Shell.Command run, int nodes) throws IOException {
        assertThat(run.output()).isEqualTo(nodes + " nodes\n");
        assertThat(run.errors()).contains("lost rank");
        assertThat(run.errors().lines()).allMatch(line -> line.startsWith("offload: "));
    }

    @Offload
    @Gang(2)
    static String libraryInUse() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("/libmpi.so"))
                .findFirst()
                .orElseThrow();
    }

    @Offload
    static byte[] echo(byte[] bytes) {
        return bytes;
    }

    static final class Program {
        private Program() {}

        public static void main(String[] args) throws IOException {
            try (OffloadRuntime runtime = OffloadRuntime.start()) {
                OtherOpenMpisTestTasks tasks = OtherOpenMpisTestTasks.on(runtime);
                byte[] bytes = "0123456789".repeat(30_000).getBytes(UTF_8);
                for (int i = 0; i < 4; i++) {
                    assertThat(tasks.echo(bytes).join()).isEqualTo(bytes);
                    assertThat(tasks.libraryInUse().join()).hasSize(2).allMatch(line -> line.contains(args[0]));
                }
                Command sum = Command.of(Path.of("sum").toAbsolutePath().toString(), "21", "/dev/stdout");
                var result = runtime.exec(sum.mpi(2)).join();
                assertThat(result.stderr()).isEmpty();
                List<String> words = Arrays.asList(result.stdout().strip().split(" "));
                assertThat(words.get(0)).isEqualTo("42");
                System.out.println(words.stream().skip(1).distinct().count() + " nodes");
            }
        }
    }
}
