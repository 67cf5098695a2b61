package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The guards around the build of Open MPI. The build itself has run before any test does. */
class ProvideOpenMpiTest {
    private static final String PROVIDE =
            "OFFLOAD_OPENMPI= OFFLOAD_CACHE=$TMPDIR/../cache " + Words.quote(Shell.CHECKOUT + "/openmpi/provide");

    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    void anArchiveWithAnotherChecksumIsRefused() throws Exception {
        assertThat(refusedBuild().errors()).contains("about 7 minutes", "source.tar.bz2 is not Open MPI 5.0.7");
    }

    @Test
    void aMissingPrerequisiteIsNamedWithItsCommand() throws Exception {
        shell.run(
                0, "mkdir bin; ln -s $(type -P bash dirname realpath sha256sum uname cat mkdir flock find id gcc) bin");
        assertThat(shell.run(1, "PATH=$PWD/bin " + PROVIDE).errors()).contains("needs g++", "apt-get install g++");
    }

    @Test
    void anInterruptedBuildIsNotUsedAndASecondBuildWaitsForTheFirst() throws Exception {
        Path prefix = prefixOf(refusedBuild());
        Files.createFile(Files.createDirectories(prefix.resolve("bin")).resolve("mpiexec"));
        refusedBuild();
        assertThat(prefix).doesNotExist();

        Shell.Command first =
                shell.start("exec 9>" + prefix + ".lock; flock 9; echo locked; until [ -e go ]; do sleep 0.05; done");
        Waits.until(() -> first.output().contains("locked"));
        Shell.Command second = shell.start(PROVIDE);
        Waits.until(() -> second.errors().contains("waiting for another build"));
        Files.createFile(Files.createDirectories(prefix).resolve("complete"));
        Work.go(shell.folder());
        assertThat(second.assertStatus(0).output()).isEqualTo(prefix + "\n");
    }

    @Test
    void extraFlagsMakeABuildOfTheirOwn() throws Exception {
        Path plain = prefixOf(refusedBuild());
        assertThat(prefixOf(
                        shell.run(1, "OFFLOAD_OPENMPI_CONFIGURE=--with-ucx OFFLOAD_OPENMPI_SOURCE=none " + PROVIDE)))
                .isNotEqualTo(plain);
    }

    @Test
    void aCacheThatOthersCanWriteToIsRefused() throws Exception {
        Path prefix = prefixOf(refusedBuild());
        shell.run(
                0, "umask 022; mkdir -p " + prefix + "/lib; cd " + prefix + "; touch complete lib/mpi.jar; " + PROVIDE);
        for (Path open : List.of(prefix.resolve("lib/mpi.jar"), prefix.getParent())) {
            assertThat(shell.run(1, "chmod o+w " + open + "; " + PROVIDE).errors())
                    .contains("other users can write to " + open + ",");
        }
        // With an Open MPI from elsewhere, the cache still holds the class-data archives.
        assertThat(shell.run(
                                2,
                                "OFFLOAD_OPENMPI=$(offload openmpi) OFFLOAD_CACHE=" + prefix.getParent()
                                        + " offload run Missing")
                        .errors())
                .contains("other users can write");
    }

    private Shell.Command refusedBuild() throws Exception {
        return shell.run(1, "echo not it >source.tar.bz2; OFFLOAD_OPENMPI_SOURCE=source.tar.bz2 " + PROVIDE);
    }

    private static Path prefixOf(Shell.Command build) throws IOException {
        return Path.of(Pattern.compile(" into (\\S+)\\. ")
                .matcher(build.errors())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
