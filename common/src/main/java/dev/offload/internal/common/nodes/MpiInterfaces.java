package dev.offload.internal.common.nodes;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offload.internal.common.launch.ShellVariables;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.settings.Words;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps Open MPI on the interfaces that lead to the other nodes. By itself it uses all, and takes two nodes' bridges
 * for a network when their addresses are alike, as Docker's are.
 */
public final class MpiInterfaces {
    public static final String INCLUDE = "OMPI_MCA_btl_tcp_if_include";
    public static final String LOOPBACK = "lo";

    /** Without it, the launcher takes worker.2.job and worker.3.job for one node. */
    private static final String WHOLE_NAMES = "PRTE_MCA_prte_keep_fqdn_hostnames";

    private static final String EXCLUDE = "OMPI_MCA_btl_tcp_if_exclude";
    /** Set where the choice is Offload's. It has the value of {@link #INCLUDE}, which tells that from a user's. */
    private static final String CHOSEN = "OMPI_OFFLOAD_INTERFACES";

    private static final String LAUNCHERS_INCLUDE = "PRTE_MCA_prte_if_include";
    private static final String LAUNCHERS_EXCLUDE = "PRTE_MCA_prte_if_exclude";
    /** Those that Docker, Podman, LXC and Kubernetes make on every node. */
    private static final List<String> BRIDGES =
            List.of("docker0", "docker_gwbridge", "podman0", "cni-podman0", "lxcbr0", "lxdbr0", "cni0", "kube-ipvs0");
    /** As {@link #CHOSEN}, for the launcher's variables. */
    private static final String CHOSEN_FOR_LAUNCHER = "OMPI_OFFLOAD_LAUNCHER_INTERFACES";

    private static final String ANY = "any";
    private static final Pattern OWN_CHOICE = Pattern.compile("(?m)^\\s*btl_tcp_if_(in|ex)clude\\b");
    private static final Pattern OWN_EXCLUSION = Pattern.compile("(?m)^\\s*btl_tcp_if_exclude\\b");
    private static final Pattern LAUNCHERS_CHOICE = Pattern.compile("(?m)^\\s*(prte|oob_tcp)_if_(in|ex)clude\\b");

    private MpiInterfaces() {}

    /** Takes out what an earlier choice has left, as {@code offload env} does in a shell. */
    public static void forget(Map<String, String> environment) {
        environment.remove(INCLUDE, environment.remove(CHOSEN));
        String launchers = environment.remove(CHOSEN_FOR_LAUNCHER);
        environment.remove(LAUNCHERS_INCLUDE, launchers);
        environment.remove(LAUNCHERS_EXCLUDE, launchers);
    }

    /**
     * For an mpiexec on several nodes. What the user or the site has chosen for Open MPI stays.
     *
     * @param wanted the setting {@code interface}
     * @param prefixes the installations whose files of parameters count
     */
    public static Map<String, String> variables(
            Optional<Uplink> uplink, Optional<String> wanted, Map<String, String> environment, Path... prefixes) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put(WHOLE_NAMES, "true");
        if (!isChosen(OWN_CHOICE, "openmpi", environment, prefixes)) {
            uplink.ifPresent(own ->
                    variables.put(INCLUDE, own.prefixLength() < Integer.SIZE ? own.subnet() : only(own.address())));
            variables.put(CHOSEN, variables.getOrDefault(INCLUDE, ANY));
        }
        // The launcher tries each address until one answers. It can be given only names, which must hold on all nodes:
        // its search for a subnet passes over interfaces.
        if (!isChosen(LAUNCHERS_CHOICE, "prte", environment, prefixes)) {
            wanted.filter(name -> Subnet.parse(name).isEmpty())
                    .ifPresentOrElse(
                            name -> variables.put(LAUNCHERS_INCLUDE, name),
                            () -> variables.put(LAUNCHERS_EXCLUDE, bridgesBut(uplink)));
            variables.put(CHOSEN_FOR_LAUNCHER, variables.getOrDefault(LAUNCHERS_INCLUDE, bridgesBut(uplink)));
        }
        return variables;
    }

    /**
     * The variable that keeps Open MPI on loopback. Where the user or the site excludes interfaces, it would refuse to be
     * told which to include, so all others are excluded.
     */
    public static Map.Entry<String, String> onLoopback(Map<String, String> environment, Path prefix) {
        if (!isChosen(OWN_EXCLUSION, "openmpi", environment, prefix)) {
            return Map.entry(INCLUDE, LOOPBACK);
        }
        // The first is Open MPI's default. It keeps the list from being empty.
        Stream<String> others = Uplink.all().stream().map(Uplink::name).filter(name -> !name.equals(LOOPBACK));
        return Map.entry(
                EXCLUDE, Stream.concat(Stream.of("sppp"), others).distinct().collect(Collectors.joining(",")));
    }

    /** The variables that an earlier {@code offload env} has left in a shell. */
    public static List<String> leftIn(Map<String, String> shell) {
        Map<String, String> clean = new HashMap<>(shell);
        forget(clean);
        return shell.keySet().stream()
                .filter(name -> !clean.containsKey(name))
                .sorted()
                .toList();
    }

    /** As {@link #variables}, for a plain mpiexec, whose own list of nodes may call this one by a second name. */
    public static Map<String, String> variablesForShell(
            Collection<String> nodes, Optional<String> wanted, Map<String, String> shell, Path... prefixes) {
        Map<String, String> environment = new HashMap<>(shell);
        environment.remove(INCLUDE, LOOPBACK);
        forget(environment);
        Map<String, String> variables = variables(Uplink.toward(nodes, wanted), wanted, environment, prefixes);
        if (nodes.stream()
                .anyMatch(
                        node -> ThisNode.isNamed(node) && !NodeNames.plain(node).equals(ThisNode.exactName()))) {
            variables.put("PRTE_MCA_prte_do_not_resolve", "false");
        }
        return variables;
    }

    /** Whether the programs that this process starts would get an {@link #INCLUDE} that {@code offload env} has left. */
    public static boolean isLeftForChildren() {
        String shell = System.getenv(ShellVariables.IN_RANK) == null ? "" : ShellVariables.SHELL;
        String included = System.getenv(shell + INCLUDE);
        return included != null && (included.equals(LOOPBACK) || included.equals(System.getenv(shell + CHOSEN)));
    }

    /** In a rank that starts an MPI job on these nodes: words for the {@code env} that runs its mpiexec. */
    public static List<String> variablesForJob(Collection<String> nodes) {
        List<String> words = new ArrayList<>(List.of(WHOLE_NAMES + "=true"));
        Optional<Uplink> own = Uplink.toward(nodes, Optional.empty());
        String runs = System.getenv(CHOSEN_FOR_LAUNCHER);
        if (runs != null) {
            // The job gets the variables of the user's shell, in which `offload env` may have left the other of the
            // two.
            words.addAll(List.of("env", "-u", LAUNCHERS_INCLUDE, "-u", LAUNCHERS_EXCLUDE));
            words.add(wantedInRank()
                    .filter(runs::equals)
                    .map(name -> LAUNCHERS_INCLUDE + "=" + name)
                    .orElse(LAUNCHERS_EXCLUDE + "=" + bridgesBut(own)));
        }
        return words;
    }

    /** For the same job: a line of sh for each one's processes, where one is needed. */
    public static Map<String, String> linesForJob(Collection<String> nodes) {
        Optional<String> wanted = wantedInRank();
        Optional<Uplink> own = Uplink.toward(nodes, Optional.empty());
        Map<String, InetAddress> addresses = NodeAddresses.of(nodes);
        Map<String, String> lines = new HashMap<>();
        for (String node : System.getenv(CHOSEN) == null ? List.<String>of() : nodes) {
            Optional<InetAddress> address =
                    ThisNode.isNamed(node) ? own.map(Uplink::address) : Optional.ofNullable(addresses.get(node));
            wanted.or(() -> address.map(MpiInterfaces::only))
                    .ifPresent(value -> lines.put(
                            node,
                            "[ -n \"$%s$%s\" ] || export %s=%s\n"
                                    .formatted(INCLUDE, EXCLUDE, INCLUDE, Words.quote(value))));
        }
        return lines;
    }

    /** {@code NAME=VALUE} for a process on the node with this address, which may lie in another subnet than the host's. */
    public static Optional<String> variableAt(InetAddress node, Map<String, String> environment) {
        boolean isOurs = environment.getOrDefault(INCLUDE, ANY).equals(environment.get(CHOSEN))
                && !environment.containsKey(EXCLUDE);
        return isOurs && node instanceof Inet4Address && !node.isLoopbackAddress()
                ? Optional.of(INCLUDE + "=" + only(node))
                : Optional.empty();
    }

    /** For a rank that MPI could not connect to its host, in a run of several nodes. */
    public static String advice(Map<String, String> environment) {
        String used = environment.getOrDefault(INCLUDE, "all that its node has");
        return ". Of the network interfaces it uses " + used + ". If that does not lead to the host, "
                + (environment.containsKey(CHOSEN)
                        ? "name another in the setting interface."
                        : "mend btl_tcp_if_include or btl_tcp_if_exclude, which go before the setting interface.");
    }

    private static Optional<String> wantedInRank() {
        String given = System.getProperty(Setting.INTERFACE.property(), System.getenv(Setting.INTERFACE.variable()));
        return Optional.ofNullable(given).map(String::strip).filter(text -> !text.isEmpty());
    }

    /** The nodes may be containers behind one of them. */
    private static String bridgesBut(Optional<Uplink> uplink) {
        List<String> names = new ArrayList<>(BRIDGES);
        uplink.ifPresent(own -> names.remove(own.name()));
        return String.join(",", names);
    }

    /** Open MPI's mask for 32 bits overflows, and matches every address. */
    private static String only(InetAddress address) {
        return Subnet.around(address, Integer.SIZE - 1).toString();
    }

    private static boolean isChosen(
            Pattern parameter, String project, Map<String, String> environment, Path... prefixes) {
        Stream<String> variables = environment.keySet().stream()
                .filter(name -> name.matches("(OMPI|PRTE)_MCA_.*"))
                .map(name -> name.substring("OMPI_MCA_".length()));
        Stream<Path> files = Stream.concat(
                Stream.of(Path.of(environment.getOrDefault("HOME", "/"), "." + project, "mca-params.conf")),
                Stream.of(prefixes).map(prefix -> prefix.resolve("etc/" + project + "-mca-params.conf")));
        return Stream.concat(variables, files.map(MpiInterfaces::read)).anyMatch(parameter.asPredicate());
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException none) {
            return "";
        }
    }
}
