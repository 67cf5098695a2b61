package dev.offload.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.offload.internal.settings.Words;
import dev.offload.internal.testkit.Cluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A Slurm in network namespaces of its own, with login node n1 and compute nodes n2 to n5. */
final class PrivateSlurm implements AutoCloseable {
    private static final int NODES = 5;

    private final Path folder;
    private final Cluster cluster;
    private final Process script;

    PrivateSlurm(Path folder) throws IOException {
        assertThat(new UnixSystem().getUid())
                .as("the user id: slurmd needs root")
                .isZero();
        assertThat(Path.of("/usr/sbin/slurmd"))
                .as("Slurm, installed as docs/internals/testing-gpus-and-slurm.md says")
                .exists();
        this.folder = folder;
        cluster = new Cluster(NODES, folder.resolve("cluster"));
        ProcessBuilder builder = new ProcessBuilder(
                "bash",
                Shell.CHECKOUT + "/integration-tests/src/test/resources/slurm.sh",
                folder.resolve("cluster").toString(),
                folder.toString());

        script = builder.redirectError(folder.resolve("script.log").toFile()).start();
        String answer = script.inputReader(UTF_8).readLine();
        if (!"ready".equals(answer)) {
            close();
            throw new AssertionError(answer);
        }
    }

    /** A shell's line that runs this one on the login node. */
    String onLoginNode(String line) {
        List<String> command = new ArrayList<>(List.of("env", "SLURM_CONF=" + folder.resolve("slurm.conf")));
        command.addAll(cluster.onHostNode());
        command.addAll(List.of("bash", "-ec", line));
        return Words.join(command);
    }

    @Override
    public void close() throws IOException {
        try (cluster) {
            script.getOutputStream().close();
            script.onExit().completeOnTimeout(script, 10, TimeUnit.SECONDS).join();
            // Slurm's step daemons detach themselves.
            for (int node = 1; node <= NODES; node++) {
                cluster.crash("n" + node);
            }
        }
    }
}
