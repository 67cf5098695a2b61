package dev.offload.internal.cli.inspect;

import static dev.offload.internal.cli.inspect.ScriptedHost.RANK_0;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JournalCommandTest {
    @TempDir
    static Path eventful;

    @TempDir
    Path dir;

    @BeforeAll
    static void writeTheRun() throws IOException {
        EventfulRun.writeTo(eventful);
    }

    private static Ran journal(int status, Path run, String flags) {
        return Ran.expect(
                status,
                new JournalCommand(),
                Stream.concat(Stream.of(run), Stream.of(flags.split(" "))).toArray());
    }

    @Test
    void eachAttemptHasItsRankTimeAndEnding() {
        assertThat(journal(0, eventful, "--id 2,3,7").out().replaceAll(" +", " "))
                .contains("2 done 1 1 0.000 s 1.0 s lost Survey.image(2)\n 2 0 2.000 s 1.0 s done\n")
                .contains("3 done 1 0 3.000 s 2.0 s stopped Survey.image")
                .contains(
                        "7 done 1 0 86402.500 s 2.0 s done Jacobi.solve(7), called by 6\n 1 1 86402.500 s 2.0 s done\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --state FAILED,dropped      | 4 5
        --method survey.IMAGE       | 1 2 3 5
        --label first               | 1
        --rank 1                    | 2 4 7
        --redone                    | 2 3 4
        --redone --state done       | 2 3
        --id 7,-1,99 --id 1         | 1 7
        --limit 2                   | 1 2
        """)
    void filtersChooseTasks(String flags, String ids) {
        assertThat(journal(0, eventful, "--json " + flags).jsonLines().stream()
                        .map(task -> task.get("id").getAsString())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(ids);
    }

    @Test
    void wrongFiltersAreNamed() {
        assertThat(journal(2, eventful, "--state over").err()).contains("done, failed", "not 'over'");
        assertThat(journal(2, eventful, "--verify --rank 1").err()).contains("takes no filter");
        assertThat(journal(0, eventful, "--rank 9").err()).contains("no task matches");
    }

    @Test
    void usersTextCannotSteerATerminalAndSurvivesAsJson() {
        assertThat(journal(0, eventful, "--id 3,4").out())
                .contains("\\u001b[2J\\n", "at Survey.misfit(Survey.java:9)")
                .doesNotContain("\u001b");
        assertThat(journal(0, eventful, "--id 3 --json").json().get("label").getAsString())
                .isEqualTo(EventfulRun.MARKUP);
    }

    @Test
    void verifyNamesEachDamagedFileThatAResumeCouldNeed() throws IOException {
        String storedCopy = "a".repeat(32);
        try (ScriptedHost host = new ScriptedHost(dir, 0)) {
            host.checkpoint(1, storedCopy).join(RANK_0).call(1, "A.a", "").send(1, RANK_0, 1);
            host.at(1).save(1, 100_000).at(2).done(1, RANK_0, 1, 100_000);
        }
        Files.delete(dir.resolve("journal/000002/0.blob"));
        assertThat(journal(0, dir, "--verify").out()).contains("1 blob and 1 stored copy: no damage");

        Files.write(dir.resolve("journal/000002/1.blob"), new byte[] {1});
        Files.delete(dir.resolve("journal/snapshots").resolve(storedCopy));
        assertThat(journal(1, dir, "--verify").out())
                .contains("1.blob, the result of task 1, is missing or damaged", storedCopy, "damage in 2 places");
    }

    @Test
    void whatADamagedFrameLeavesIsStillShown(@TempDir Path exports) throws IOException {
        EventfulRun.writeTo(dir);
        try (RandomAccessFile queue =
                new RandomAccessFile(dir.resolve("journal/000001/19700101F.cq4").toFile(), "rw")) {
            byte[] start = new byte[1 << 20];
            queue.readFully(start);
            queue.seek(new String(start, ISO_8859_1).indexOf("first shot"));
            queue.write('F');
        }

        assertThat(journal(1, dir, "--verify --json").json().getAsJsonArray("damage"))
                .hasSize(1);
        Ran listed = journal(0, dir, "--id 1");
        assertThat(listed.out()).containsPattern("1 +done .*\\?");
        assertThat(listed.err()).contains("the journal is damaged");
        assertThat(Ran.expect(0, new StatusCommand(), dir).out()).contains("5 done", "Damage");
        assertThat(Ran.expect(0, new ReportCommand(), dir, "-o", exports.resolve("a"))
                        .err())
                .contains("damaged");
        assertThat(Ran.expect(0, new TraceCommand(), dir, "-o", exports.resolve("b"))
                        .err())
                .contains("damaged");
    }
}
