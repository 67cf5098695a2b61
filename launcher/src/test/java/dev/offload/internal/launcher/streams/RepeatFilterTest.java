package dev.offload.internal.launcher.streams;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepeatFilterTest {
    private final ByteArrayOutputStream target = new ByteArrayOutputStream();
    private RepeatFilter filter;
    private int differences;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        filter = new RepeatFilter(
                folder.resolve("written"),
                false,
                (bytes, length) -> target.write(bytes, 0, length),
                () -> differences++);
    }

    @AfterEach
    void close() throws IOException {
        filter.close();
    }

    @Test
    void aRowThatWasCutOffIsCompleted() throws IOException {
        launches("a\na\n4,", "a\n", "a\na\n4", "a\na\n4,16\na\n");
        assertResult("a\na\n4,16\na\n", 0);
    }

    @Test
    void aChangedLineRepeatsNoOther() throws IOException {
        launches("at 1\na\nb\n", "at 2\na\nb\nc\nb\n", "at 3\na\nb\nc\nb\nb\nd");
        assertResult("at 1\na\nb\nat 2\nc\nb\nat 3\nb\nd", 2);
    }

    @Test
    void norDoesAnotherOrder() throws IOException {
        launches("a\nb\nc\n", "c\nd\n", "b\nd\na\ne\nc\n");
        assertResult("a\nb\nc\nd\ne\n", 2);
    }

    @Test
    void aRowThatIsNotTheOneCutOffGetsALineOfItsOwn() throws IOException {
        launches("a\n4,1", "a\n4,25\n");
        assertResult("a\n4,1\n4,25\n", 1);
    }

    @Test
    void lessThanBeforeIsADifference() throws IOException {
        launches("a\nb\n", "a\n");
        assertResult("a\nb\n", 1);
    }

    @Test
    void afterACheckpointEqualLinesAreNotTakenForThoseBeforeIt() throws IOException {
        write("head ");
        filter.onRestore(0);
        write("tick\ntick\n..");
        filter.onCheckpoint(2);
        write("tick\n");
        // Killed before this one is in the journal.
        filter.onCheckpoint(4);
        filter.startOver();
        write("he");
        filter.startOver();
        write("head ");
        filter.onRestore(2);
        write("tick\n");
        filter.onCheckpoint(4);
        write("tick\n");
        filter.startOver();
        write("head ");
        filter.onRestore(4);
        write("tick\ntick\n");
        assertResult("head tick\ntick\n..tick\ntick\ntick\n", 0);
    }

    @Test
    void binaryOutputIsExactWhereverLaunchesEnd() throws IOException {
        Random random = new Random(2);
        StringBuilder all = new StringBuilder();
        while (all.length() < 1 << 20) {
            all.append(random.nextInt(9) == 0 ? "\0".repeat(150_000) : "");
            random.ints(9000, 0, 256).forEach(value -> all.append((char) value));
        }
        for (int launch = 30; launch >= 0; launch--) {
            int end = launch == 0 ? all.length() : random.nextInt(all.length() / (1 + launch / 4));
            for (int from = 0, to; from < end; from = to) {
                to = Math.min(end, from + 1 + random.nextInt(90_000));
                write(all.substring(from, to));
            }
            if (launch > 0) {
                filter.startOver();
            }
        }
        filter.finish(true);
        assertThat(target.toString(ISO_8859_1).contentEquals(all)).isTrue();
        assertThat(differences).isZero();
    }

    private void launches(String... outputs) throws IOException {
        for (String output : outputs) {
            filter.startOver();
            for (int i = 0; i < output.length(); i++) {
                write(output.substring(i, i + 1));
            }
        }
    }

    private void write(String text) throws IOException {
        filter.write(text.getBytes(ISO_8859_1), text.length());
    }

    private void assertResult(String output, int launchesThatDiffered) throws IOException {
        filter.finish(true);
        assertThat(target).hasToString(output);
        assertThat(differences).isEqualTo(launchesThatDiffered);
    }
}
