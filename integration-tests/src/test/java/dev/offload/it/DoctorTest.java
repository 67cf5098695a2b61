package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.settings.Words;
import dev.offload.internal.testkit.Cluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** {@code offload doctor}, where all is well and where things are really broken. */
class DoctorTest {
    @RegisterExtension
    final Shell shell = new Shell();

    @TempDir
    Path scripts;

    @Test
    void aSoundNodePassesEveryCheckAndKeepsNoFile() throws Exception {
        assertThat(shell.run(0, "OFFLOAD_MIN_RANKS=3 offload doctor --dir runs/a")
                        .output())
                .containsPattern("ok +spawn")
                .containsPattern("ok +network .*round trip")
                .containsPattern("ok +transfer")
                .containsPattern("ok +recovery")
                .containsPattern("(ok|note) +devices")
                .contains("see each other's files")
                .endsWith("No check failed.\n");
        assertThat(shell.folder()).isEmptyDirectory();
    }

    @Test
    @Tag("soak")
    void aRankThatCannotStartIsQuoted() throws Exception {
        assertThat(shell.run(1, "offload doctor --rank-jvm-flag=-Xnonsense").output())
                .containsPattern("FAILED +spawn")
                .contains("Unrecognized option: -Xnonsense", "Check the ranks' flags")
                .doesNotContain("recovery");
        assertThat(shell.folder()).isEmptyDirectory();
    }

    @Test
    void aMissingOpenMpiIsNotBuiltAndAFolderThatCannotBeMadeIsNamed() throws Exception {
        assertThat(shell.run(
                                1,
                                "touch file; OFFLOAD_OPENMPI= OFFLOAD_CACHE=/dev/null/cache offload doctor --dir file/a")
                        .output())
                .containsPattern("FAILED +Open MPI .* not built yet .*: offload openmpi")
                .containsPattern("FAILED +run folder +nothing can be written in .*/file")
                .endsWith("2 checks failed.\n");
    }

    @Test
    @Tag("soak")
    void anMpiexecThatHangsIsEnded() throws Exception {
        shell.run(0, "mkdir -p mpi/{bin,lib}; touch mpi/lib/mpi.jar");
        writeScript(shell.folder().resolve("mpi/bin/mpiexec"), "sleep 600");
        assertThat(shell.run(1, "OFFLOAD_OPENMPI=mpi offload doctor --timeout 2s")
                        .output())
                .containsPattern("FAILED +Open MPI .*mpiexec gave no answer in 2s")
                .contains("Unset OFFLOAD_OPENMPI");
    }

    @Test
    @Tag("soak")
    void eachNodeIsJudgedByItself() throws Exception {
        try (Cluster cluster = new Cluster(4, scripts)) {
            // n3 has a folder of its own where the others share one, and n4 never answers.
            Path agent = writeScript(scripts.resolve("faulty-agent"), """
                    while [[ $1 == -* ]]; do shift; done
                    here=$(dirname "$0")
                    case $1 in
                      n3) exec "$here/enter" n3 unshare --mount bash -c "mount -t tmpfs none runs; ${*:2}" ;;
                      n4) exec sleep 600 ;;
                      *) exec "$here/agent" "$@" ;;
                    esac""");
            List<String> words = new ArrayList<>(List.of("env"));
            cluster.variables().forEach((name, value) -> words.add(name + "=" + value));
            words.add("PRTE_MCA_plm_ssh_agent=" + agent);
            words.addAll(cluster.onHostNode());
            String doctor = Words.join(words) + " offload doctor --dir runs/a --hosts n2:4,n3,n4 --timeout 30s";
            String[] parts = shell.run(1, "mkdir runs; " + doctor).output().split("Rank, on ", -1);

            assertThat(parts[1]).contains("runs tasks on n2", "was replaced").doesNotContain("FAILED");
            assertThat(parts[2]).startsWith("n3").contains("FAILED", "same path");
            assertThat(parts[3]).contains("did not start the host in 30s", "Check that n4 is up", "2 checks failed");
            assertThat(shell.folder().resolve("runs")).isEmptyDirectory();
        }
    }

    private static Path writeScript(Path file, String body) throws Exception {
        Files.writeString(file, "#!/bin/bash\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
        return file;
    }
}
