package dev.offload.internal.common.launch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CrashReportTest {
    private static final String SECOND_LINE = "# A fatal error has been detected by the Java Runtime Environment:\n";

    private final CrashReport crash = new CrashReport();

    @Test
    void aReportIsKeptBackFromItsFirstLine() {
        assertThat(filter("1,2\n3,#\n")).isEqualTo("1,2\n3,");
        assertThat(crash.isRecognized()).isFalse();
        assertThat(filter(SECOND_LINE) + filter("more\n")).isEmpty();
        assertThat(crash.isRecognized()).isTrue();
        assertThat(crash.release()).asString(ISO_8859_1).isEqualTo("#\n" + SECOND_LINE + "more\n");
    }

    @Test
    void commentsPassAndSoDoesAReportThatMuchElseFollows() {
        assertThat(filter("#\n") + filter("# A comment\n\u00ff#")).isEqualTo("#\n# A comment\n\u00ff#");
        String rows = "row\n".repeat(20_000);
        assertThat(filter("#\n" + SECOND_LINE) + filter(rows)).isEqualTo("#\n" + SECOND_LINE + rows);
    }

    private String filter(String text) {
        return new String(crash.filter(text.getBytes(ISO_8859_1), text.length()), ISO_8859_1);
    }
}
