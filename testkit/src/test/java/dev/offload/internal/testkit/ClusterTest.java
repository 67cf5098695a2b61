package dev.offload.internal.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest {
    @TempDir
    Path folder;

    @Test
    void nodesShareWhatWasThereAndKeepNewTemporaryFilesToThemselves() throws IOException {
        String name = UUID.randomUUID().toString();
        try (Cluster cluster = new Cluster(2, folder.resolve("cluster"))) {
            cluster.ask("n1", "touch /tmp/%s /dev/shm/%s '%s/shared'".formatted(name, name, folder));

            assertThat(cluster.ask("n2", "ls /tmp /dev/shm '" + folder + "'"))
                    .contains("shared")
                    .doesNotContain(name);
            assertThat(cluster.ask("n1", "ls /dev/shm")).isEqualTo(name);
            assertThat(Path.of("/tmp", name)).doesNotExist();
            assertThat(Files.exists(folder.resolve("shared"))).isTrue();
        }
    }

    @Test
    void aCrashEndsOneNodesProcessesAndSharedMemory() throws Exception {
        try (Cluster cluster = new Cluster(2, folder)) {
            Process onFirst = startCat(cluster, "n1");
            Process onSecond = startCat(cluster, "n2");

            cluster.crash("n2");

            assertThat(onSecond.waitFor()).isEqualTo(137);
            assertThat(cluster.ask("n2", "ls /dev/shm; ip -brief link show eth0"))
                    .startsWith("eth0")
                    .contains("NO-CARRIER");
            onFirst.getOutputStream().close();
            assertThat(onFirst.waitFor()).isZero();
        }
    }

    @Test
    void aCrashSparesTheProcessThatGotADeadHoldersId() throws Exception {
        try (Cluster cluster = new Cluster(1, folder.resolve("a"));
                Cluster other = new Cluster(1, folder.resolve("b"))) {
            Process bystander = startCat(other, "n1");
            Files.writeString(folder.resolve("a/n1.pid"), Files.readString(folder.resolve("b/n1.pid")));

            assertThatIOException().isThrownBy(() -> cluster.crash("n1")).withMessageContaining("held n1 has ended");

            bystander.getOutputStream().close();
            assertThat(bystander.waitFor()).isZero();
        }
    }

    private static Process startCat(Cluster cluster, String node) throws IOException {
        List<String> command = new ArrayList<>(cluster.on(node));
        command.addAll(List.of("sh", "-c", "touch /dev/shm/a; echo; exec cat"));
        Process process = new ProcessBuilder(command).start();
        assertThat(process.getInputStream().read()).isEqualTo('\n');
        return process;
    }
}
