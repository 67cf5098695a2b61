package dev.offload.internal.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeptResidentRuleTest {
    @TempDir
    Path output;

    @Test
    void aWrittenResidentThatIsLeftInAStaticFieldIsAnError() throws IOException {
        Compilation compilation = Compilation.of(output, """
            class X { static double[] kept;
                @Offload static void plain(@InOut double[] x) { kept = x; }
                @Offload static void qualified(@Out double[] x) { kept = null; X.kept = x; }
                static class Y { @Offload static void nested(@InOut double[] x) { kept = x; } }
            }
            """);

        assertThat(compilation.diagnostics())
                .allSatisfy(error -> assertThat(error.getMessage(Locale.ROOT)).contains("resident 'x'", "kept"))
                .map(error -> (int) error.getLineNumber())
                .containsExactlyInAnyOrder(2, 3, 4);
    }

    @Test
    void aCopyALocalAndAFieldThatIsClearedAreNot() throws IOException {
        Compilation compilation = Compilation.of(output, """
            class X { static double[] kept;
                @Offload static void unmarked(double[] x) { kept = x; }
                @Offload static void copy(@InOut double[] x) { kept = x.clone(); }
                @Offload static void replaced(@InOut double[] x) { x = x.clone(); kept = x; }
                @Offload static void local(@InOut double[] x) { double[] kept; kept = x; }
                @Offload static void parameter(@InOut double[] x, double[] kept) { kept = x; }
                @Offload static void cleared(@InOut double[] x) { try { kept = x; } finally { kept = null; } }
            }
            """);

        assertThat(compilation.diagnostics()).isEmpty();
    }
}
