package dev.offload.internal.cli.each;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A list with one item on each line. Blank lines, and the space around an item, do not count. */
final class LineList {
    /** The line; it without its extension; its last part; that without its extension; and its number among the items. */
    static final Set<String> PLACEHOLDERS = Set.of("", ".", "/", "/.", ListRow.NUMBER);

    private LineList() {}

    static List<ListRow> read(String text, Set<String> placeholders) {
        List<ListRow> rows = new ArrayList<>();
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            String item = lines.next().strip();
            number++;
            if (!item.isEmpty()) {
                Map<String, String> values = new HashMap<>();
                placeholders.forEach(name -> values.put(name, valueOf(name, item, rows.size() + 1)));
                rows.add(new ListRow(number, item, Map.copyOf(values)));
            }
        }
        return rows;
    }

    private static String valueOf(String placeholder, String item, int count) {
        String part = placeholder.startsWith("/") ? item.replaceFirst("/+$", "").replaceFirst(".*/", "") : item;
        return placeholder.equals(ListRow.NUMBER)
                ? String.valueOf(count)
                : placeholder.endsWith(".") ? part.replaceFirst("(?<=[^/])\\.[^./]*$", "") : part;
    }
}
