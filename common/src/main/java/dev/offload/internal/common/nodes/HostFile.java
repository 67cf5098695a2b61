package dev.offload.internal.common.nodes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.OffloadException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a host file in Open MPI's syntax, of lines such as {@code n1 slots=4  # comment}. */
final class HostFile {
    private static final Pattern COMMENT = Pattern.compile("(?:#|//).*|/\\*(?s:.*?)\\*/");
    /** A line of a rank file, which Open MPI takes as one slot. */
    private static final Pattern RANK = Pattern.compile("(?i)rank\\h+\\d+=(\\H+).*");

    private static final Pattern SLOTS = Pattern.compile("slots|cpu|count");
    private static final Pattern MAX_SLOTS = Pattern.compile("max_(slots|cpu|count)|(slots|cpu|count)_max");
    private static final int HIGHEST_PORT = 65_535;

    private final List<NodeSlots> entries = new ArrayList<>();
    private final List<String> excluded = new ArrayList<>();

    private HostFile() {}

    static List<NodeSlots> read(Path file) {
        HostFile hosts = new HostFile();
        List<String> lines = linesOf(file);
        for (int i = 0; i < lines.size(); i++) {
            try {
                hosts.add(lines.get(i).replaceAll("\\h*=\\h*", "=").replaceAll("^\\h+|\\h+$", ""));
            } catch (IllegalArgumentException e) {
                throw new OffloadException("the host file " + file + ", line " + (i + 1) + ": " + e.getMessage());
            }
        }
        try {
            return hosts.nodes();
        } catch (IllegalArgumentException e) {
            throw new OffloadException("the host file " + file + ": " + e.getMessage());
        }
    }

    /** Without comments, and each at its own number. */
    private static List<String> linesOf(Path file) {
        try {
            String text = new String(Files.readAllBytes(file), UTF_8).replace("\uFEFF", "");
            if (text.indexOf('\0') >= 0) {
                throw new OffloadException("the host file " + file + " is not plain text. Save it as UTF-8.");
            }
            return COMMENT.matcher(text)
                    .replaceAll(comment -> comment.group().replaceAll("[^\r\n]+", " "))
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new OffloadException("the host file " + file + " cannot be read: " + e);
        }
    }

    private void add(String line) {
        Matcher rank = RANK.matcher(line);
        if (rank.matches()) {
            entries.add(new NodeSlots(NodeSlots.checkName(rank.group(1)), 1));
        } else if (line.startsWith("^")) {
            excluded.add(entryOf(line.substring(1)).name());
        } else if (!line.isEmpty()) {
            entries.add(entryOf(line));
        }
    }

    private static NodeSlots entryOf(String line) {
        List<String> words = Stream.of(line.split("\\h+", -1)).toList();
        String name = NodeSlots.checkName(words.get(0));
        int slots = NodeSlots.UNSTATED;
        int maxSlots = NodeSlots.UNSTATED;
        int port = 0;
        for (String word : words.subList(1, words.size())) {
            String[] parts = word.split("=", 2);
            String key = parts.length == 2 ? parts[0].toLowerCase(Locale.ROOT).replace('-', '_') : "";
            if (SLOTS.matcher(key).matches()) {
                slots = parts[1].matches("0+") ? 0 : Counts.parse(parts[1]);
            } else if (MAX_SLOTS.matcher(key).matches()) {
                maxSlots = Counts.parse(parts[1]);
            } else if (key.equals("port")) {
                port = portOf(parts[1]);
            } else if (key.matches("user_?name")) {
                name = NodeSlots.checkName(parts[1] + "@" + NodeNames.plain(name));
            } else {
                // Open MPI passes over a bare word, which may be a count or a second node.
                throw new IllegalArgumentException(
                        "'" + word + "' is not slots=N, max_slots=N, port=N or username=NAME");
            }
        }
        return new NodeSlots(name, Math.min(slots, maxSlots), port);
    }

    private static int portOf(String text) {
        if (!text.matches("0*[1-9]\\d{0,4}") || Integer.parseInt(text) > HIGHEST_PORT) {
            throw new IllegalArgumentException("'" + text + "' is not a port from 1 to " + HIGHEST_PORT);
        }
        return Integer.parseInt(text);
    }

    private List<NodeSlots> nodes() {
        List<NodeSlots> nodes = NodeSlots.addUp(entries).stream()
                .filter(node ->
                        node.slots() > 0 && excluded.stream().noneMatch(name -> NodeNames.match(name, node.name())))
                .toList();
        if (nodes.isEmpty()) {
            throw new IllegalArgumentException(entries.isEmpty() ? "it names no node" : "none of its nodes has a slot");
        }
        return nodes;
    }
}
