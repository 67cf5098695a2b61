package dev.offload.internal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.nodes.Uplink;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.opentest4j.TestAbortedException;

/**
 * Several nodes on this machine, made of namespaces. Each has its own {@code /dev/shm} and {@code /tmp}. What was in the
 * machine's {@code /tmp} when they were made is on all of them, as on a shared file system. Besides {@code eth0}, each has a {@code docker0} that leads to no other.
 */
public final class Cluster implements AutoCloseable {
    public static final String HOST_NODE = "n1";

    private static final List<String> COMMANDS = List.of("hold", "enter", "agent", "link", "share", "crash", "network");

    private final int nodes;
    private final Path folder;
    private final Process holder;

    /** Aborts the test, with the reason, where namespaces are not allowed. */
    public Cluster(int nodes, Path folder) throws IOException {
        this.nodes = nodes;
        this.folder = Files.createDirectories(folder);
        for (String command : COMMANDS) {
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
        return on(HOST_NODE);
    }

    public List<String> on(String node) {
        return List.of(folder.resolve("enter").toString(), node);
    }

    /** For a shell's line: the same, with the {@link #variables}. */
    public String shellOn(String node) {
        List<String> words = new ArrayList<>(List.of("env"));
        variables().forEach((name, value) -> words.add(name + "=" + value));
        words.addAll(on(node));
        return Words.join(words);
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

    /** For a supervisor outside the nodes, which cannot look. */
    static Uplink uplinkOfHostNode() throws IOException {
        return new Uplink("eth0", InetAddress.getByName("10.77.0.1"), 24);
    }

    public Path linkSwitch() {
        return folder.resolve("link");
    }

    public void cut(String node) throws IOException {
        run("link", node, "down");
    }

    /** After {@link #cut} or {@link #crash}. */
    public void restore(String node) throws IOException {
        run("link", node, "up");
    }

    /** As a power cut: no other node hears of it, and the node's processes and shared memory are gone on return. */
    public void crash(String node) throws IOException {
        run("crash", node);
    }

    /** A further network between all nodes, in which {@code n3} has the address {@code PREFIX.3}. */
    public void addNetwork(String name, String prefix) throws IOException {
        run("network", name, prefix);
    }

    /** Adds a line such as {@code 10.77.0.2 n2.site.test} to all nodes' {@code /etc/hosts}. */
    public void addNames(String line) throws IOException {
        Files.writeString(folder.resolve("hosts"), line + "\n", APPEND);
    }

    public void setSshPort(String node, int port) throws IOException {
        Files.writeString(folder.resolve(node + ".port"), String.valueOf(port));
    }

    /** Shows all nodes what has been put into the machine's {@code /tmp} since they were made. */
    public void shareNewFiles() throws IOException {
        for (int node = 1; node <= nodes; node++) {
            run("share", "n" + node);
        }
    }

    /** Shows one node a new entry of the machine's {@code /tmp}. */
    public void shareWith(String node, Path entry) throws IOException {
        run("share", node, entry.toString());
    }

    /** Runs a command on a node, and returns its output. */
    public String ask(String node, String line) throws IOException {
        return run("enter", node, "bash", "-ec", line);
    }

    @Override
    public void close() throws IOException {
        holder.getOutputStream().close();
        holder.onExit().join();
    }

    private String run(String command, String... arguments) throws IOException {
        List<String> words = new ArrayList<>(List.of(folder.resolve(command).toString()));
        words.addAll(List.of(arguments));
        Process process = new ProcessBuilder(words).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(Words.join(words) + " failed: " + output);
        }
        return output;
    }
}
