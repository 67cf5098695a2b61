package dev.offload.internal.run.logs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RankLogTest {
    @TempDir
    Path run;

    private RankLog open() throws IOException {
        return new RankLog(Files.createDirectories(run.resolve("logs")).resolve("rank-0.1.log"), 1000);
    }

    private static void write(RankLog log, LogStream stream, String text) {
        log.write(stream, text.getBytes(UTF_8), 0, text.length());
    }

    private static String readNew(LogCursor cursor) throws IOException {
        StringBuilder text = new StringBuilder();
        for (LogCursor.Range range : cursor.advance()) {
            text.append(Files.readString(range.log()), (int) range.from(), (int) range.to());
        }
        return text.toString();
    }

    @Test
    void aCursorFollowsOneTaskThroughOtherOutputLateClaimsAndANewHost() throws IOException {
        LogCursor cursor = new LogCursor(run, task -> task == 7);
        RankLog log = open();
        write(log, LogStream.OUT, "the JVM starts. ");
        log.begin(LogStream.OUT, new LogOwner(6, 1));
        write(log, LogStream.OUT, "another task. ");
        log.begin(LogStream.OUT, LogOwner.NOBODY);
        write(log, LogStream.OUT, "a");
        log.begin(LogStream.ERR, new LogOwner(7, 1));
        write(log, LogStream.ERR, "b");
        write(log, LogStream.OUT, "c");
        assertThat(readNew(cursor)).isEqualTo("b");

        log.claim(LogStream.OUT, new LogOwner(7, 1));
        write(log, LogStream.OUT, "d");
        assertThat(readNew(cursor)).isEqualTo("acd");
        write(log, LogStream.OUT, "e");
        log.close();

        RankLog next = open();
        write(next, LogStream.OUT, "the JVM starts. ");
        next.begin(LogStream.OUT, new LogOwner(7, 2));
        write(next, LogStream.OUT, "f");
        next.close();
        assertThat(readNew(cursor)).isEqualTo("ef");
        assertThat(readNew(new LogCursor(run, task -> task == 7))).isEqualTo("bacdef");
    }

    @Test
    void theEndOfAFloodIsKeptWhenItsRankDies() throws IOException {
        RankLog log = open();
        log.begin(LogStream.ERR, new LogOwner(1, 1));
        String all = IntStream.range(0, 5000).mapToObj(i -> i + "\n").collect(Collectors.joining());
        all.lines().forEach(line -> write(log, LogStream.ERR, line + "\n"));
        log.close();
        assertThat(readNew(new LogCursor(run, task -> true)))
                .isEqualTo(all.substring(0, 500) + "\n[offload: " + (all.length() - 1000)
                        + " bytes are left out here, because of log-limit]\n" + all.substring(all.length() - 500));
    }
}
