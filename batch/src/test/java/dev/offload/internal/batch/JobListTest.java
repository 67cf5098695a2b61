package dev.offload.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadException;
import dev.offload.internal.scheduler.Job;
import dev.offload.internal.scheduler.Speedup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobListTest {
    private static final String CLEAN = """
        # Two jobs.
        long 1/2/4 estimate=1m30s speedup=amdahl:0.25 -cp out Survey 'line 12' ""
        short 2 arrives=1.5s Survey --shots 3
        """;

    @TempDir
    Path folder;

    private List<JobSpec> read(String text) throws IOException {
        return JobList.read(Files.writeString(folder.resolve("list"), text), job -> {});
    }

    private List<String> understood(String text) throws IOException {
        return read(text).stream().map(JobList::format).toList();
    }

    @Test
    void everyFieldIsRead() throws IOException {
        assertThat(read(CLEAN))
                .containsExactly(
                        new JobSpec(
                                "long",
                                2,
                                new Job.Sizes(1, 2, 4),
                                90,
                                0,
                                new Speedup.Amdahl(0.25),
                                List.of("-cp", "out", "Survey", "line 12", "")),
                        new JobSpec(
                                "short",
                                3,
                                new Job.Sizes(2, 2, 2),
                                Job.NO_ESTIMATE,
                                1.5,
                                Speedup.LINEAR,
                                List.of("Survey", "--shots", "3")));
        assertThat(read("#\n" + String.join("\n", understood(CLEAN)))).isEqualTo(read(CLEAN));
    }

    @Test
    void aFileAsUsersSaveItReadsTheSame() throws IOException {
        String saved = String.join(
                "\r\n",
                "\uFEFF",
                "\tlong\t1/2/4  Estimate=90S ARRIVES=0s speedup=Amdahl:.25 \\ ",
                "   -cp out Survey line\\ 12 '' # it's the large one",
                "\u00a0",
                "short\u00a02/2/2 arrives=1500ms Survey --shots \"3\"");
        assertThat(understood(saved)).isEqualTo(understood(CLEAN));
    }

    @Test
    void quotesWorkAsInAShellAndNothingIsExpanded() throws IOException {
        assertThat(read("a 1 Main a#b '#' \"$HOME \\\" \\n\" 'it'\\''s' * \\$x '\\' k=v a~ '~'")
                        .get(0)
                        .arguments())
                .containsExactly("Main", "a#b", "#", "$HOME \" \\n", "it's", "*", "$x", "\\", "k=v", "a~", "~");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        ../b 1 Main                    | '../b' is not one
        b                              | after the name come the sizes
        b 1/2 Main                     | not '1/2'
        b 3/2/4 Main                   | min <= preferred <= max
        b 0 Main                       | 1 <= min
        b 1 estimate=30 Main           | '30' is not a duration
        b 1 estimate = 30s Main        | without spaces
        b 1 limit=30s Main             | a job has no 'limit'
        b 1 arrives=1s arrives=2s Main | arrives is given twice
        b 1 speedup=fast Main          | not a speed-up curve
        b 1 bin/offload run Main       | leave out 'bin/offload'
        b 1 Main 'open                 | is not closed
        b 1 Main > out.txt             | no shell reads this line
        b 1 -cp ~/out Main             | ~ is not your home folder
        b 1 Main “line 12”             | a curly quote
        b 1 Main 'x\033[2J'            | has a control character
        A 1 Main                       | line 1 has a job named a too
        """)
    void aBadLineIsNamed(String line, String message) {
        assertThatThrownBy(() -> read("a 1 Main\n\n" + line + "\n"))
                .isInstanceOf(OffloadException.class)
                .hasMessageContaining("list, line 3: ")
                .hasMessageContaining(message);
    }

    @Test
    void whatIsNoJobListIsRefused() {
        assertThatThrownBy(() -> read("# nothing\n")).hasMessageContaining("has no job");
        assertThatThrownBy(() -> read("a\0 \0")).hasMessageContaining("not text in UTF-8");
        assertThatThrownBy(() -> read(" ".repeat(JobList.MOST_BYTES + 1))).hasMessageContaining("larger than 4 MiB");
        String tooMany = IntStream.rangeClosed(0, JobList.MOST_JOBS)
                .mapToObj(i -> i + " 1 M\n")
                .collect(Collectors.joining());
        assertThatThrownBy(() -> read(tooMany)).hasMessageContaining("line 10001: a list may have 10000 jobs");
    }
}
