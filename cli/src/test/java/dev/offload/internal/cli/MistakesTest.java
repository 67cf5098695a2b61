package dev.offload.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MistakesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            rnu -n 2 Survey                  | 'rnu' is not a command. Did you mean run?
            xyzzy                            | 'xyzzy' is not a command.
            run --rnaks 2 Survey             | '--rnaks' is not a flag here. Did you mean --ranks?
            run --rank-timout=5s Survey      | '--rank-timout' is not a flag here. Did you mean --rank-timeout?
            run --keep                       | '--keep' is not a flag here. Did you mean --keep-results?
            run -q Survey                    | '-q' is not a flag here.
            run -Xmx8g Survey                | '-Xmx8g' is not a flag here. Give it to the JVM with --jvm-flag -Xmx8g
            run                              | Missing required parameter: 'MAIN_CLASS'
            """)
    void aWrongCommandLineIsToldWhatWasMeant(String line, String message) {
        StringWriter errors = new StringWriter();

        int status = Main.commandLine().setErr(new PrintWriter(errors, true)).execute(line.split(" ", -1));

        assertThat(errors.toString()).startsWith("offload: " + message + "\nSee: offload");
        assertThat(status).isEqualTo(2);
    }
}
