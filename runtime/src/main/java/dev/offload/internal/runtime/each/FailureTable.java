package dev.offload.internal.runtime.each;

import dev.offload.internal.common.launch.Notice;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The lines of a list whose commands failed. It keeps the first few, and counts all. */
final class FailureTable {
    private static final int MOST_ROWS = 50;
    private static final int ITEM_WIDTH = 40;
    private static final int CAUSE_WIDTH = 200;

    private record Row(long id, String item, String cause) {}

    private final NavigableMap<Integer, Row> byLine = new TreeMap<>();
    private int count;

    /** A long cause loses its middle: of what a program said, the end is likeliest to matter. */
    void add(EachItem item, long id, String failure) {
        String cause = failure.replaceAll("\\s+", " ");
        count++;
        byLine.put(item.line(), new Row(id, shorten(item.text(), ITEM_WIDTH), shorten(cause, CAUSE_WIDTH)));
        if (byLine.size() > MOST_ROWS) {
            byLine.pollLastEntry();
        }
    }

    boolean isEmpty() {
        return count == 0;
    }

    List<String> lines(int ofCommands) {
        int width = byLine.values().stream().mapToInt(row -> row.item.length()).reduce("ITEM".length(), Math::max);
        String format = "%8s %8s  %-" + width + "s  %s";
        List<String> lines = new ArrayList<>();
        lines.add(Notice.error(count + " of " + ofCommands + " commands failed"
                        + (count > byLine.size() ? ". The first " + byLine.size() + ":" : ":"))
                .line());
        lines.add(format.formatted("LINE", "ID", "ITEM", "WHAT HAPPENED"));
        byLine.forEach((line, row) -> lines.add(format.formatted(line, row.id, row.item, row.cause)));
        lines.add(Notice.note(
                        "`offload logs DIR --id ID` prints what one of them wrote. To run them again, add --retry-failed.")
                .line());
        return lines;
    }

    /** No text of a list or a program can steer the terminal. */
    private static String shorten(String text, int width) {
        String plain = text.replaceAll("\\p{Cc}", " ");
        return plain.length() <= width
                ? plain
                : plain.substring(0, width / 2 - 2) + "..." + plain.substring(plain.length() - width / 2 + 1);
    }
}
