package dev.offload.internal.run.logs;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.run.folder.RunFolder;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Finds what some tasks have written in one host's logs, and then what they add. For one thread at a time. */
public final class LogCursor {
    /** Bytes of a log. {@code millis} is when its attempt first wrote there. */
    public record Range(Path log, long from, long to, LogStream stream, LogOwner owner, long millis) {}

    private final Path folder;
    private final LongPredicate isWanted;
    private final Map<Path, OneLog> logs = new TreeMap<>();

    public LogCursor(Path runFolder, LongPredicate isWanted) {
        folder = RunFolder.logsOf(runFolder);
        this.isWanted = isWanted;
    }

    /** What is new, attempt by attempt. */
    public List<Range> advance() throws IOException {
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "rank-*.log")) {
                files.forEach(log -> logs.computeIfAbsent(log, OneLog::new));
            }
        }
        List<Range> ranges = new ArrayList<>();
        for (OneLog log : logs.values()) {
            log.advance(ranges);
        }
        ranges.sort(Comparator.comparingLong(Range::millis));
        return ranges;
    }

    private final class OneLog {
        private final Path log;
        private final Map<LogOwner, Long> firstMillis = new HashMap<>();

        /** For each stream, the ranges of its last passage, if that is nobody's so far. */
        private final Map<LogStream, List<long[]>> unclaimed = new EnumMap<>(LogStream.class);

        private @Nullable IndexLine current;
        private long indexRead;
        private long logRead;

        OneLog(Path log) {
            this.log = log;
        }

        void advance(List<Range> into) throws IOException {
            // Asked first, because a line of the index is written before its bytes.
            long size = log.toFile().length();
            Path index = IndexLine.indexOf(log);
            if (index.toFile().length() > indexRead) {
                try (InputStream in = new BufferedInputStream(Files.newInputStream(index))) {
                    in.skipNBytes(indexRead);
                    StringBuilder text = new StringBuilder();
                    for (int c = in.read(); c >= 0; c = in.read()) {
                        if (c != '\n') {
                            text.append((char) c);
                            continue;
                        }
                        indexRead += text.length() + 1;
                        Optional.ofNullable(IndexLine.parse(text.toString())).ifPresent(line -> onLine(line, into));
                        text.setLength(0);
                    }
                }
            }
            takeUpTo(size, into);
        }

        private void onLine(IndexLine line, List<Range> into) {
            takeUpTo(line.offset(), into);
            current = line;
            List<long[]> earlier = unclaimed.computeIfAbsent(line.stream(), first -> new ArrayList<>());
            boolean continues = !earlier.isEmpty() && earlier.get(0)[0] == line.passage();
            if (line.owner().isNobody() && !continues) {
                earlier.clear();
            } else if (!line.owner().isNobody() && continues) {
                earlier.forEach(range -> add(line, range[0], range[1], into));
                earlier.clear();
            }
        }

        private void takeUpTo(long end, List<Range> into) {
            if (current != null && end > logRead) {
                if (current.owner().isNobody()) {
                    requireNonNull(unclaimed.get(current.stream())).add(new long[] {logRead, end});
                } else {
                    add(current, logRead, end, into);
                }
            }
            logRead = current == null && indexRead == 0 ? 0 : Math.max(logRead, end);
        }

        private void add(IndexLine line, long from, long to, List<Range> into) {
            if (isWanted.test(line.owner().task())) {
                into.add(new Range(
                        log,
                        from,
                        to,
                        line.stream(),
                        line.owner(),
                        firstMillis.computeIfAbsent(line.owner(), first -> line.millis())));
            }
        }
    }
}
