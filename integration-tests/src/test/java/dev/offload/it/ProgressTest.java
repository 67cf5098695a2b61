package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadExecutor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What a user at a terminal sees of a program that was written for a pool of threads, and has lost a rank and its host. */
class ProgressTest {
    @RegisterExtension
    final Shell shell = new Shell();

    static final class Squares {
        private Squares() {}

        static int square(int number) {
            Waits.until(() -> number < 3 || Files.exists(Path.of("go")));
            return number * number;
        }

        public static void main(String[] args) throws Exception {
            OffloadExecutor pool = OffloadExecutor.start();
            int sum = 0;
            for (int number : List.of(0, 1, 2)) {
                sum += pool.submit(() -> square(number)).get();
            }
            List<? extends Future<Integer>> rest = IntStream.range(3, 6)
                    .mapToObj(number -> pool.submit(() -> square(number)))
                    .toList();
            pool.shutdown();
            for (Future<Integer> square : rest) {
                sum += square.get();
            }
            System.out.println("sum " + sum);
        }
    }

    @Test
    void aLineIsRedrawnAndGivesWayToTheSummaryWhileTheOutputStaysClean() throws Exception {
        Files.writeString(shell.folder().resolve("command"), """
                offload run -n 1 --fault 'kill-rank at task-start' --fault 'kill-host at after-journal call 2' \\
                  -cp "$TESTS" 'dev.offload.it.ProgressTest$Squares' >output
                """);
        Shell.Command terminal = shell.start("TERM=xterm script -qefc 'bash command' /dev/null");

        Waits.until(() -> terminal.output().contains("offload: 3/6 done, 1 running, 1 replayed, 1 rank"));
        Files.createFile(shell.folder().resolve("go"));

        String leftOnScreen = terminal.assertStatus(0).output().replaceAll("(?md)^[^\n]*\r\033\\[K", "");
        assertThat(leftOnScreen.lines())
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("offload: lost rank 0"),
                        line -> assertThat(line).endsWith("launching again"),
                        line -> assertThat(line).isEqualTo("offload: resuming from the journal"),
                        line -> assertThat(line).startsWith("offload: 6 tasks done (2 from the journal) in "),
                        line -> assertThat(line).isEqualTo("offload: losses: 1 rank, 1 launch; work redone: 1 replay"));
        assertThat(shell.folder().resolve("output")).hasContent("sum 55");
    }
}
