package dev.offload.internal.common.nodes;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.settings.Words;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * One host's part of what several hosts have between them. The slots of all nodes are dealt out in turn, like cards,
 * so shares differ by one at most, on each node and in all.
 */
public record HostShare(int index, int count) {
    public static final HostShare ALL = new HostShare(0, 1);

    /** In a rank: the number of hosts, then {@code NODE=PLACE} for its host's first slot on each node. */
    private static final String PLACES = "OFFLOAD_HOST_PLACES";

    /** Of a host that mpiexec has started. */
    public static HostShare ofRun(Map<String, String> variables) {
        return read(variables, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE");
    }

    /** The same, among the hosts of its node. */
    public static HostShare ofNode(Map<String, String> variables) {
        return read(variables, "OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE");
    }

    /** For a rank: turns its place among its host's ranks on this node into one among those of all hosts. */
    public static int placeOnNode(int slot, Map<String, String> variables) {
        List<String> words = Words.split(variables.getOrDefault(PLACES, ""));
        if (words.size() < 2) {
            return slot;
        }
        List<String[]> places =
                words.stream().skip(1).map(word -> word.split("=", 2)).toList();
        String[] here = places.stream()
                .filter(place -> ThisNode.isNamed(place[0]))
                .findFirst()
                .orElse(places.get(0));
        return Integer.parseInt(here[1]) + slot * Integer.parseInt(words.get(0));
    }

    /** How many of so many things are this host's. */
    public int partOf(int things) {
        return partFrom(index, things);
    }

    /** Leaves out the nodes on which this host gets no slot. */
    public List<NodeSlots> partOf(List<NodeSlots> nodes) {
        Map<String, Integer> first = firstPlaces(nodes);
        return nodes.stream()
                .map(node -> node.slots() == NodeSlots.UNSTATED
                        ? node
                        : new NodeSlots(node.name(), partFrom(requireNonNull(first.get(node.name())), node.slots())))
                .filter(node -> node.slots() > 0)
                .toList();
    }

    /** The {@code NAME=VALUE} that {@link #placeOnNode} reads. */
    public String rankVariable(List<NodeSlots> nodes) {
        Map<String, Integer> first = nodes.isEmpty() ? Map.of("localhost", index) : firstPlaces(nodes);
        return first.entrySet().stream()
                .map(Object::toString)
                .collect(Collectors.joining(" ", PLACES + "=" + count + " ", ""));
    }

    private int partFrom(int firstPlace, int things) {
        return things / count + (firstPlace < things % count ? 1 : 0);
    }

    private Map<String, Integer> firstPlaces(List<NodeSlots> nodes) {
        Map<String, Integer> first = new LinkedHashMap<>();
        long dealt = 0;
        for (NodeSlots node : nodes) {
            first.put(node.name(), Math.floorMod(index - dealt, count));
            dealt += node.slots() == NodeSlots.UNSTATED ? 0 : node.slots();
        }
        return first;
    }

    private static HostShare read(Map<String, String> variables, String index, String count) {
        return new HostShare(
                Integer.parseInt(variables.getOrDefault(index, "0")),
                Integer.parseInt(variables.getOrDefault(count, "1")));
    }
}
