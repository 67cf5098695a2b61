package dev.offload.internal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.opentest4j.TestAbortedException;

/** Several nodes on this machine, made of network namespaces. */
public final class Cluster implements AutoCloseable {
    public static final String HOST_NODE = "n1";

    private final Path folder;
    private final Process holder;

    /** Aborts the test, with the reason, where namespaces are not allowed. */
    public Cluster(int nodes, Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
        for (String command : List.of("hold", "enter", "agent", "link")) {
            try (InputStream script = requireNonNull(Cluster.class.getResourceAsStream("cluster.sh"))) {
                Files.copy(script, folder.resolve(command));
            }
            Files.setPosixFilePermissions(folder.resolve(command), PosixFilePermissions.fromString("rwx------"));
        }
        holder = new ProcessBuilder(folder.resolve("hold").toString(), String.valueOf(nodes))
                .redirectErrorStream(true)
                .start();
        String answer = holder.inputReader(UTF_8).readLine();
        if (!"ready".equals(answer)) {
            close();
            throw new TestAbortedException("network namespaces cannot be made here: " + answer);
        }
    }

    /** What goes before a command that is to run on the host's node. */
    public List<String> onHostNode() {
        return List.of(folder.resolve("enter").toString(), HOST_NODE);
    }

    /** What mpiexec needs to reach the other nodes. */
    public Map<String, String> variables() {
        return Map.of(
                "PRTE_MCA_plm_ssh_agent", folder.resolve("agent").toString(),
                "PRTE_MCA_plm_ssh_no_tree_spawn", "1",
                // In a user namespace, everybody looks like root.
                "OMPI_ALLOW_RUN_AS_ROOT", "1",
                "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
    }

    public Path linkSwitch() {
        return folder.resolve("link");
    }

    @Override
    public void close() throws IOException {
        holder.getOutputStream().close();
        holder.onExit().join();
    }
}
