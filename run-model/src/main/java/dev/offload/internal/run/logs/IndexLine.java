package dev.offload.internal.run.logs;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A line of a log's index. The log's bytes from {@code offset} on belong to the passage, up to the offset of the next line. A
 * passage is what one attempt wrote to one stream, and is named by the offset of its first byte. One that began as nobody's
 * gets its owner from a later line.
 */
record IndexLine(long offset, long passage, LogStream stream, LogOwner owner, long millis) {
    private static final Pattern TEXT =
            Pattern.compile("(\\d{1,18}) (\\d{1,18}) (OUT|ERR) (\\d{1,18}) (\\d{1,9}) (\\d{1,18})");

    static Path indexOf(Path log) {
        return log.resolveSibling(String.valueOf(log.getFileName()).replaceFirst("\\.log$", ".index"));
    }

    /** Null for what a host has left that was killed as it wrote. */
    static @Nullable IndexLine parse(String text) {
        Matcher line = TEXT.matcher(text);
        return !line.matches()
                ? null
                : new IndexLine(
                        Long.parseLong(line.group(1)),
                        Long.parseLong(line.group(2)),
                        LogStream.valueOf(line.group(3)),
                        new LogOwner(Long.parseLong(line.group(4)), Integer.parseInt(line.group(5))),
                        Long.parseLong(line.group(6)));
    }

    String text() {
        return offset + " " + passage + " " + stream + " " + owner.task() + " " + owner.number() + " " + millis + "\n";
    }
}
