package dev.offload.internal.common.nodes;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Slurm's short forms for lists of nodes, and of counts. */
final class SlurmLists {
    /** Slurm's own limit on a cluster. */
    private static final int MOST_NODES = 65_536;

    private static final Pattern NAME = Pattern.compile("(?:[^,\\[\\]\\s]|\\[[^\\[\\]]*+\\])++");
    private static final Pattern RANGE = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18}))?");
    private static final Pattern COUNT = Pattern.compile("(\\d{1,9})(?:\\(x(\\d{1,9})\\))?");

    private SlurmLists() {}

    /** Expands {@code login,n[08-10,15],rack[1-2]_blade[0-3]}. The start of a range gives its numbers' least width. */
    static List<String> nodes(String list) {
        if (!NAME.matcher(list).replaceAll("").matches("[,\\s]*")) {
            throw new IllegalArgumentException("its brackets do not match");
        }
        List<String> nodes = new ArrayList<>();
        NAME.matcher(list).results().forEach(name -> expand(name.group(), nodes));
        return nodes;
    }

    /** Expands {@code 72(x2),36}. */
    static List<Integer> counts(String list) {
        List<Integer> counts = new ArrayList<>();
        for (String item : list.split(",", -1)) {
            Matcher count = match(COUNT, item, "a count, such as 8 or 8(x2)");
            for (int left = count.group(2) == null ? 1 : Integer.parseInt(count.group(2)); left > 0; left--) {
                add(counts, Integer.valueOf(count.group(1)));
            }
        }
        return counts;
    }

    private static void expand(String name, List<String> nodes) {
        int open = name.indexOf('[');
        if (open < 0) {
            add(nodes, name);
            return;
        }
        int close = name.indexOf(']');
        for (String item : name.substring(open + 1, close).split(",", -1)) {
            Matcher range = match(RANGE, item, "a number or a range");
            long first = Long.parseLong(range.group(1));
            long last = range.group(2) == null ? first : Long.parseLong(range.group(2));
            if (last < first) {
                throw new IllegalArgumentException("the range " + item + " runs backwards");
            }
            for (long number = first; number <= last; number++) {
                String digits = String.valueOf(number);
                String zeros = "0".repeat(Math.max(0, range.group(1).length() - digits.length()));
                expand(name.substring(0, open) + zeros + digits + name.substring(close + 1), nodes);
            }
        }
    }

    private static Matcher match(Pattern pattern, String item, String expected) {
        Matcher matcher = pattern.matcher(item.strip());
        if (!matcher.matches()) {
            throw new IllegalArgumentException("'" + item + "' is not " + expected);
        }
        return matcher;
    }

    private static <T> void add(List<T> list, T item) {
        if (list.size() == MOST_NODES) {
            throw new IllegalArgumentException("it has more than " + MOST_NODES + " nodes");
        }
        list.add(item);
    }
}
