package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The guards around the set-up of Open MPI. The set-up itself has run before any test does. */
class ProvideOpenMpiTest {
    private static final String PROVIDE =
            "OFFLOAD_CACHE=$TMPDIR/../cache " + Words.quote(Shell.CHECKOUT + "/openmpi/provide");
    private static final String FROM_SOURCE = "OFFLOAD_OPENMPI= OFFLOAD_OPENMPI_CONFIGURE=--with-ucx " + PROVIDE;

    @RegisterExtension
    final Shell shell = new Shell();

    @Test
    void aBuildFirstSaysHowLongItTakesAndRefusesAnArchiveWithAnotherChecksum() throws Exception {
        assertThat(refusedBuild().errors())
                .containsSubsequence("about 7 minutes", "source.tar.bz2 is not Open MPI 5.0.7");
    }

    @Test
    void whenCondaFailsTheSourceIsBuilt() throws Exception {
        writeProgram("bin/micromamba", "echo no such channel; exit 1");
        assertThat(shell.run(1, "PATH=$PWD/bin:$PATH OFFLOAD_OPENMPI= OFFLOAD_OPENMPI_SOURCE=none " + PROVIDE)
                        .errors())
                .containsSubsequence("no such channel", "running micromamba failed", "about 7 minutes");
    }

    @Test
    void aMissingPrerequisiteIsNamedWithItsCommand() throws Exception {
        shell.run(
                0,
                "mkdir bin; ln -s $(type -P bash dirname realpath sha256sum stat cat mkdir rm flock find id gcc) bin");
        assertThat(shell.run(1, "PATH=$PWD/bin " + FROM_SOURCE).errors()).contains("needs g++", "apt-get install g++");
    }

    @Test
    void anInterruptedBuildIsNotUsedAndASecondBuildWaitsForTheFirst() throws Exception {
        Path entry = entryOf(refusedBuild());
        Files.createFile(Files.createDirectories(entry.resolve("bin")).resolve("mpiexec"));
        refusedBuild();
        assertThat(entry).doesNotExist();

        Shell.Command first =
                shell.start("exec 9>" + entry + ".lock; flock 9; echo locked; until [ -e go ]; do sleep 0.05; done");
        Waits.until(() -> first.output().contains("locked"));
        Shell.Command second = shell.start("OFFLOAD_OPENMPI_SOURCE=none " + FROM_SOURCE);
        Waits.until(() -> second.errors().contains("waiting for another build"));
        writeProgram(entry + "/bin/mpiexec", "echo made by the first");
        Files.createFile(entry.resolve("complete"));
        Work.go(shell.folder());
        assertThat(second.assertStatus(1).errors())
                .contains("made by the first")
                .doesNotContain("minutes");
    }

    @Test
    void otherFlagsMakeABuildOfTheirOwn() throws Exception {
        assertThat(entryOf(shell.run(1, "OFFLOAD_OPENMPI_SOURCE=none " + FROM_SOURCE.replace("-ucx", "-ofi"))))
                .isNotEqualTo(entryOf(refusedBuild()));
    }

    @Test
    void anMpiThatDoesNotFitIsRefusedWithTheReason() throws Exception {
        assertThat(refusalOf("mpiexec (OpenRTE) 4.1.6")).contains("is Open MPI 4.1.6", "hangs when a process dies");
        assertThat(refusalOf("mpiexec (Open MPI) 6.0.0")).contains("is Open MPI 6.0.0", "fit only 5.0");
        assertThat(refusalOf("HYDRA build details:")).contains("is not Open MPI", "HYDRA");
        writeProgram("site/bin/ompi_info", "echo options:ft_mpi_support:no");
        assertThat(refusalOf("mpiexec (Open MPI) 5.0.3")).contains("without fault tolerance");
    }

    @Test
    void aCacheThatOthersCanWriteToIsRefused() throws Exception {
        Path entry = entryOf(refusedBuild());
        shell.run(0, "umask 022; mkdir -p " + entry + "/lib; cd " + entry + "; touch complete lib/libmpi.so");
        for (Path open : List.of(entry.resolve("lib/libmpi.so"), entry.getParent())) {
            assertThat(shell.run(1, "chmod o+w " + open + "; " + FROM_SOURCE).errors())
                    .contains("other users can write to " + open + ",");
        }
        // With an Open MPI from elsewhere, the cache still holds the class-data archives.
        assertThat(shell.run(
                                2,
                                "OFFLOAD_OPENMPI=$(offload openmpi) OFFLOAD_CACHE=" + entry.getParent()
                                        + " offload run Missing")
                        .errors())
                .contains("other users can write");
    }

    private String refusalOf(String answer) throws Exception {
        writeProgram("site/bin/mpiexec", "echo " + Words.quote(answer));
        return shell.run(1, "OFFLOAD_OPENMPI=site " + PROVIDE).errors();
    }

    private void writeProgram(String path, String script) throws Exception {
        Path program = shell.folder().resolve(path);
        Files.createDirectories(program.getParent());
        Files.writeString(program, "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private Shell.Command refusedBuild() throws Exception {
        return shell.run(1, "echo not it >source.tar.bz2; OFFLOAD_OPENMPI_SOURCE=source.tar.bz2 " + FROM_SOURCE);
    }

    private static Path entryOf(Shell.Command build) throws IOException {
        return Path.of(Pattern.compile(" into (\\S+)\\. ")
                .matcher(build.errors())
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
