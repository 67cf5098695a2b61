package dev.offload.internal.common.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** A node and how many ranks it may hold, from a host list or host file in Open MPI's syntax. */
public record NodeSlots(String name, int slots) {
    /** The slots of a node that a host file lists without a count: any number. */
    public static final int UNSTATED = Integer.MAX_VALUE;

    private static final Pattern NAME = Pattern.compile("(\\w[\\w.-]*@)?\\w[\\w.-]*");

    /** Parses {@code a:4,b,b}: a name without a count gives one slot, and repeats add up. */
    public static List<NodeSlots> parseList(String hosts) {
        Map<String, NodeSlots> nodes = new LinkedHashMap<>();
        for (String entry : hosts.strip().split("[,\\s]+", 0)) {
            String[] parts = entry.split(":", 2);
            add(nodes, parts[0], parts.length == 1 ? 1 : Counts.parse(parts[1]));
        }
        if (nodes.isEmpty()) {
            throw new IllegalArgumentException("'" + hosts + "' names no node");
        }
        return List.copyOf(nodes.values());
    }

    /** Reads lines such as {@code n1 slots=4  # comment}. */
    public static List<NodeSlots> readHostfile(Path file) {
        List<String> lines;
        try {
            lines = new String(Files.readAllBytes(file), UTF_8)
                    .replace("\uFEFF", "")
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new OffloadException("the host file " + file + " cannot be read: " + e);
        }
        Map<String, NodeSlots> nodes = new LinkedHashMap<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).replaceFirst("#.*", "").replaceAll("\\h*=\\h*", "=");
            List<String> words = Arrays.stream(line.split("\\h+", 0))
                    .filter(word -> !word.isEmpty())
                    .toList();
            try {
                if (!words.isEmpty()) {
                    int slots = slotsOf(words.subList(1, words.size()));
                    addLine(nodes, words.get(0), slots);
                }
            } catch (IllegalArgumentException e) {
                throw new OffloadException("the host file " + file + ", line " + (i + 1) + ": " + e.getMessage());
            }
        }
        if (nodes.isEmpty()) {
            throw new OffloadException("the host file " + file + " names no node");
        }
        return List.copyOf(nodes.values());
    }

    private static int slotsOf(List<String> attributes) {
        int slots = UNSTATED;
        int maxSlots = UNSTATED;
        for (String attribute : attributes) {
            String[] parts =
                    attribute.toLowerCase(Locale.ROOT).replace('-', '_').split("=", 2);
            switch (parts.length == 2 ? parts[0] : "") {
                case "slots", "cpu", "count" -> slots = Counts.parse(parts[1]);
                case "max_slots", "slots_max" -> maxSlots = Counts.parse(parts[1]);
                default -> throw new IllegalArgumentException("'" + attribute + "' is not slots=N or max_slots=N");
            }
        }
        return Math.min(slots, maxSlots);
    }

    /** As in Open MPI, a node that is listed several times without a count has a slot for each line. */
    private static void addLine(Map<String, NodeSlots> nodes, String name, int slots) {
        String key = canonical(name);
        boolean repeated = nodes.containsKey(key);
        nodes.computeIfPresent(key, (unused, node) -> node.slots == UNSTATED ? new NodeSlots(key, 1) : node);
        add(nodes, name, repeated && slots == UNSTATED ? 1 : slots);
    }

    private static void add(Map<String, NodeSlots> nodes, String name, int slots) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' is not the name of a node");
        }
        String key = canonical(name);
        nodes.merge(
                key,
                new NodeSlots(key, slots),
                (a, b) -> new NodeSlots(key, (int) Math.min(UNSTATED, (long) a.slots + b.slots)));
    }

    /** In {@code user@node}, letter case matters only for the user. */
    private static String canonical(String name) {
        int nodeAt = name.indexOf('@') + 1;
        return name.substring(0, nodeAt) + name.substring(nodeAt).toLowerCase(Locale.ROOT);
    }
}
