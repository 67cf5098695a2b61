package dev.offload.internal.common.nodes;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A node and how many ranks it may hold, from a host list or host file in Open MPI's syntax.
 *
 * @param sshPort 0 for ssh's own choice
 */
public record NodeSlots(String name, int slots, int sshPort) {
    /** The slots of a node that a host file lists without a count: any number. */
    public static final int UNSTATED = Integer.MAX_VALUE;

    private static final Pattern NAME = Pattern.compile("(\\w[\\w.-]*@)?\\w[\\w.-]*");

    public NodeSlots(String name, int slots) {
        this(name, slots, 0);
    }

    /** Parses {@code a:4,b,b}: a name without a count gives one slot, and repeats add up. */
    public static List<NodeSlots> parseList(String hosts) {
        List<NodeSlots> entries = new ArrayList<>();
        for (String entry : hosts.strip().split("[,\\s]+", 0)) {
            String[] parts = entry.split(":", 2);
            int slots = parts.length == 1 ? 1 : Counts.parse(parts[1]);
            entries.add(new NodeSlots(checkName(parts[0]), slots));
        }
        if (entries.isEmpty()) {
            throw new IllegalArgumentException("'" + hosts + "' names no node");
        }
        return addUp(entries);
    }

    public static List<NodeSlots> readHostfile(Path file) {
        return HostFile.read(file);
    }

    /** As a line of a host file. */
    public String toLine() {
        return name + (slots == UNSTATED ? "" : " slots=" + slots) + (sshPort == 0 ? "" : " port=" + sshPort);
    }

    /** Returns it as it is compared: in {@code user@node}, letter case matters only for the user. */
    static String checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' is not the name of a node");
        }
        return name.substring(0, name.indexOf('@') + 1) + NodeNames.plain(name);
    }

    /** Makes one of the entries for each node. {@code n1} is {@code n1.site}, unless the list has it in several domains. */
    static List<NodeSlots> addUp(List<NodeSlots> entries) {
        Map<String, List<String>> inDomains = new LinkedHashMap<>();
        entries.stream()
                .map(entry -> NodeNames.plain(entry.name))
                .distinct()
                .filter(name -> name.contains("."))
                .forEach(name -> inDomains
                        .computeIfAbsent(name.substring(0, name.indexOf('.')), first -> new ArrayList<>())
                        .add(name));
        Map<String, NodeSlots> nodes = new LinkedHashMap<>();
        for (NodeSlots entry : entries) {
            String name = NodeNames.plain(entry.name);
            List<String> full = inDomains.getOrDefault(name, List.of());
            nodes.merge(
                    full.size() == 1 && NodeNames.match(name, full.get(0)) ? full.get(0) : name,
                    entry,
                    NodeSlots::plus);
        }
        return List.copyOf(nodes.values());
    }

    /** As in Open MPI, a node that is listed several times without a count has a slot for each line. */
    private NodeSlots plus(NodeSlots other) {
        if (sshPort != 0 && other.sshPort != 0 && sshPort != other.sshPort) {
            throw new IllegalArgumentException("'" + name + "' has the ports " + sshPort + " and " + other.sshPort
                    + ". Give each node a name of its own.");
        }
        long sum = (long) (slots == UNSTATED ? 1 : slots) + (other.slots == UNSTATED ? 1 : other.slots);
        return new NodeSlots(
                name.contains("@") || !other.name.contains("@") ? name : other.name,
                (int) Math.min(UNSTATED, sum),
                Math.max(sshPort, other.sshPort));
    }
}
