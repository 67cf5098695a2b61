package dev.offload.internal.common.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SharedLinesTest {
    private final ByteArrayOutputStream target = new ByteArrayOutputStream();
    private final SharedLines lines = new SharedLines(target);

    @Test
    void aHostsPromptShowsAtOnceAndRanksWaitForTheEndOfItsLine() throws IOException {
        write("host", "a\nname? ");
        write("rank", "task\n");
        assertThat(target).hasToString("a\nname? ");
        write("host", "b\nnext");
        assertThat(target).hasToString("a\nname? b\ntask\nnext");
    }

    @Test
    void aKilledRankLeavesOnlyWhatItsEndedTasksWrote() throws IOException {
        write("rank", "whole\nended ");
        lines.settle("rank");
        write("rank", "cut o");
        lines.end("rank");
        assertThat(target).hasToString("whole\nended ");
        write("rank 2", "cut");
        lines.end("rank 2");
        write("rank 3", "cut off\n");
        assertThat(target).hasToString("whole\nended \ncut off\n");
    }

    @Test
    void linesThatWaitForAHostComeWhenItEnds() throws IOException {
        write("host", "open");
        write("host 2", "one\ntwo");
        lines.finish(List.of("host", "host 2"));
        assertThat(target).hasToString("open\none\ntwo");
    }

    @Test
    void howeverWritesAreCutAndMixedEachWriterKeepsItsLinesAndTheirOrder() throws IOException {
        Random random = new Random(1);
        List<String> writers = List.of("host a", "host b", "rank c", "rank d");
        List<StringBuilder> written = new ArrayList<>();
        writers.forEach(writer -> written.add(new StringBuilder()));
        for (int step = 0; step < 2000; step++) {
            int who = random.nextInt(writers.size());
            String letter = writers.get(who).substring(5);
            String text = letter.repeat(1 + random.nextInt(random.nextInt(50) == 0 ? 200_000 : 9))
                    + (random.nextInt(3) == 0 ? "\n" + letter.repeat(random.nextInt(2)) : "");
            written.get(who).append(text);
            write(writers.get(who), text);
        }
        lines.finish(writers);
        for (StringBuilder own : written) {
            assertThat(target.toString(US_ASCII)
                            .lines()
                            .filter(line -> line.charAt(0) == own.charAt(0))
                            .toList()
                            .equals(own.toString().lines().toList()))
                    .as("the lines of %s", own.charAt(0))
                    .isTrue();
        }
    }

    private void write(String writer, String text) throws IOException {
        if (writer.startsWith("host")) {
            lines.writeAtOnce(writer, text.getBytes(US_ASCII), text.length());
        } else {
            lines.writeWhenWhole(writer, text.getBytes(US_ASCII), text.length());
        }
    }
}
