package dev.offload.examples.wave;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class ProgressBarTest {
    @Test
    void aTerminalGetsOneLineThatIsRedrawn() {
        assertThat(output(true)).contains("] 0/10 shots\r", "] 9/10 shots\r").containsOnlyOnce("\n");
    }

    @Test
    void aLogGetsAFewPlainLines() {
        assertThat(output(false)).doesNotContain("\r").hasLineCount(4).endsWith("#] 10/10 shots\n");
    }

    private static String output(boolean terminal) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        ProgressBar bar = ProgressBar.start(new PrintStream(bytes, false, UTF_8), terminal, 10);
        for (int shot = 0; shot < 10; shot++) {
            bar.advance();
        }
        return bytes.toString(UTF_8);
    }
}
