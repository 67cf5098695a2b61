package dev.offload.internal.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SwapRuleTest {
    private static final String SWAP = "double[] t = u; u = next; next = t;";
    private static final List<String> WRONG = List.of(
            SWAP,
            "step(u, next); double[] t; t = next; next = u; u = t;",
            "next = new double[1]; step(u, next); u = next;",
            "u = u.clone();",
            SWAP + "if (i == 5) g.requestCheckpoint();");
    private static final List<String> RIGHT = List.of(
            "step(u, next);",
            SWAP + "g.register(\"u\", u, d, 1);",
            SWAP + "keep(g, u);",
            SWAP + "again.accept(u);",
            SWAP + "step(u, next); t = u; u = next; next = t;",
            "for (int half = 0; half < 2; half++) {" + SWAP + "}",
            SWAP + "if (i >= 0) { next = u; u = t; }",
            "u = step(u, next);",
            "double[] t = next; next = other; other = t;");

    @TempDir
    Path output;

    @Test
    void onlyALoopThatCertainlyLeavesAnotherArrayInTheVariableIsAnError() throws IOException {
        StringBuilder source = new StringBuilder("class X {");
        for (String body : WRONG) {
            source.append(solver(source.length(), body));
        }
        for (String body : RIGHT) {
            source.append(solver(source.length(), body));
        }
        source.append("static double[] step(double[] u, double[] next) { return u; }");
        source.append("static void keep(GangMember gang, double[] u) {} }");

        var errors = Compilation.of(output, source.toString()).diagnostics();

        assertThat(errors)
                .allSatisfy(error -> assertThat(error.getMessage(Locale.ROOT)).contains("as \"u\"", "registerPair"))
                .map(error -> (int) error.getLineNumber())
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, WRONG.size()).boxed().toList());
    }

    /** One line. */
    private static String solver(int number, String body) {
        return "@Offload @Gang(2) static void f" + number + "(TaskContext c, Distribution d) { GangMember g = c.gang();"
                + " java.util.function.Consumer<double[]> again = a -> g.register(\"u\", a, d, 1);"
                + " double[] u = g.register(\"u\", new double[1], d, 1), next = new double[1], other = next;"
                + " for (int i = g.firstIteration(); i < 9; i++) { g.beginIteration(i); " + body + " } }\n";
    }
}
