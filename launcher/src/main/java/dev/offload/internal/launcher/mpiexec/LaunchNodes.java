package dev.offload.internal.launcher.mpiexec;

import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.nodes.MpiInterfaces;
import dev.offload.internal.common.nodes.NodeNames;
import dev.offload.internal.common.nodes.ThisNode;
import dev.offload.internal.common.nodes.Uplink;
import dev.offload.internal.common.settings.Settings;
import dev.offload.internal.launcher.RunRequest;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A run's nodes besides the host's, the interface that leads to them, and how mpiexec is told of them. */
public final class LaunchNodes {
    private static final String AGENT = "PRTE_MCA_plm_ssh_agent";
    private static final String AGENTS_OLD_NAME = "OMPI_MCA_plm_rsh_agent";
    private static final String LOGIN_SCRIPT = "offload-ssh";
    /** The node's name comes after ssh's options, and before the command. */
    private static final String LOGINS = """
            options=() login=()
            while (($# > 0 && ${#login[@]} == 0)); do
              case $1 in
                %s
                *) options+=("$1") ;;
              esac
              shift
            done
            exec %s "${options[@]}" "${login[@]}" "$@"
            """;

    private final List<String> others;
    private final Map<String, Integer> sshPorts;
    private final Optional<Uplink> uplink;
    private final Optional<String> wantedInterface;

    public LaunchNodes(RunRequest request, Settings settings) {
        List<String> names = settings.nodeNames();
        RunRequest.HostNode elsewhere = request.hostNode;
        wantedInterface = settings.text(Setting.INTERFACE);
        uplink = elsewhere != null ? Optional.of(elsewhere.uplink()) : Uplink.toward(names, wantedInterface);
        others = names.stream()
                .filter(node -> elsewhere != null ? !node.equals(elsewhere.name()) : !ThisNode.isNamed(node))
                .toList();
        sshPorts = new HashMap<>(request.sshPorts);
        settings.nodes().forEach(node -> sshPorts.putIfAbsent(node.name(), node.sshPort()));
    }

    /** What to add to a message that says that a node was not reached. */
    public String adviceOnInterface() {
        return wantedInterface
                .map(wanted -> "If it is up, check that it has the interface " + wanted
                        + ", which the setting interface names.")
                .orElse("If it is up, check that it reaches "
                        + uplink.map(own -> "this node's " + own).orElse("this node by name")
                        + ", or name another network in the setting interface.");
    }

    List<String> notLost(LaunchFolder launch) {
        List<String> lost = launch.read(LaunchFolder.Fact.LOST_NODES);
        return others.stream()
                .filter(node -> !lost.contains(NodeNames.plain(node)))
                .toList();
    }

    Map<String, String> variables(Map<String, String> environment, Path... prefixes) {
        return MpiInterfaces.variables(uplink, wantedInterface, environment, prefixes);
    }

    /** The host's node comes first, with a slot for each host, so that they run beside their supervisor. */
    static String hostList(int hosts, List<String> nodes) {
        return nodes.stream().map(NodeNames::plain).collect(Collectors.joining(",", "localhost:" + hosts + ",", ""));
    }

    /**
     * Puts a script before ssh that adds each node's user and port. A host file could give them, but mpiexec takes the
     * names in one for the same node if they are alike up to the first dot.
     */
    void addLogins(Map<String, String> environment, Path folder) {
        String cases = others.stream()
                .filter(node -> node.contains("@") || portOf(node) != 0)
                .map(node -> Words.quote(NodeNames.plain(node)) + ") login=(" + Words.quote(node)
                        + (portOf(node) == 0 ? "" : " -p " + portOf(node)) + ") ;;")
                .collect(Collectors.joining("\n"));
        if (cases.isEmpty()) {
            return;
        }
        String agent = environment.getOrDefault(AGENT, environment.getOrDefault(AGENTS_OLD_NAME, "ssh -x"));
        // Of several agents, with colons between them, the first is the one preferred.
        String command = Words.join(List.of(agent.split(":", 2)[0].strip().split(" +", -1)));
        try {
            Files.move(
                    Files.writeString(Files.createTempFile(folder, LOGIN_SCRIPT, ""), LOGINS.formatted(cases, command)),
                    folder.resolve(LOGIN_SCRIPT),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // By the PATH, because mpiexec splits the agent at spaces.
        environment.merge("PATH", folder.toString(), (path, own) -> path + ":" + own);
        environment.remove(AGENTS_OLD_NAME);
        environment.put(AGENT, "bash " + LOGIN_SCRIPT);
        // A daemon that starts further ones would not find the script.
        environment.put("PRTE_MCA_plm_ssh_no_tree_spawn", "1");
    }

    private int portOf(String node) {
        return sshPorts.getOrDefault(node, 0);
    }
}
