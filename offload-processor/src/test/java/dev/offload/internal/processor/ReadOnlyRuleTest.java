package dev.offload.internal.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadOnlyRuleTest {
    /** Each line has a task's parameters, and then its body. */
    private static final String WRONG = """
        @In double[] x | x[0] = 1;
        @In double[] x | x[0] += 1; x[1] = 2;
        @In int[] x | (x[0])++;
        @In int[][] x | --x[0][1];
        @In double[] x | Arrays.sort(x);
        @In double[] x | java.util.Arrays.fill(x, 0);
        @In double[] x | setAll(x, i -> i);
        @In double[] x | System.arraycopy(new double[1], 0, x, 0, 1);
        @In double[] x | double[] y = x; var z = y; z[0] = 1;
        @In double[] x | x[0] = 1; x = x.clone();
        @In double[] x | Runnable later = () -> x[0] = 1;
        @In double[][] x | for (double[] row : x) row[0] = 1;
        @In Object x | ((int[]) x)[0] = 1;
        @In DoubleBuffer x | x.put(0, 1);
        @In ByteBuffer x | x.putInt(1);
        @In List<DoubleBuffer> x | x.get(0).put(1);
        @In List<? extends int[]> x | for (int[] each : x) each[0]++;
        @In List<String> x | x.add("a");
        @In List<String> x | Collections.sort(x);
        @In HashMap<String, String> x | x.computeIfAbsent("a", key -> key);
        @In StringBuilder x | x.append(1);
        @In Model x | x.count++;
        @In Model x | x.weights[0] = 1;
        """;

    private static final String RIGHT = """
        double[] x | x[0] = 1;
        @InOut double[] x | x[0] = 1;
        @In double[] x, @Out double[] y | y[0] = x[0]; System.arraycopy(x, 0, y, 0, 1);
        @In double[] x | x = x.clone(); x[0] = 1; Arrays.sort(x);
        @In double[] x | double[] y = x.clone(); y[0] = -x[0];
        @In double[] x | double[] y = x; if (x.length > 0) y = x.clone(); y[0] = 1;
        @In double[] x | double[] y = x; for (int i = 0; i < 2; i++) { if (i > 0) y[0] = 1; y = y.clone(); }
        @In double[] x | { double[] shared = x; } shared[0] = 1;
        @In double[][] x | for (double[] shared : x) {} shared[0] = 1;
        @In double[] x | double first = x[0]; first++; for (double each : x) each += 1;
        @In int[] x | int[] counts = new int[9]; counts[x[0]]++;
        @In double[] x | new Object() { double[] x = {0}; void f() { x[0] = 1; } }.f();
        @In double[] x | fill(x, 0); Own.sort(x);
        @In DoubleBuffer x | DoubleBuffer.allocate(9).put(x); x.clear(); x.flip(); x.get(new double[1]);
        @In List<String> x | new ArrayList<>(x).add("a"); x.get(0).replace("a", "b");
        @In java.math.BigInteger x | x.add(x);
        @In Model x | x.add(1); x.cache = new double[1]; x.cache[0] = 1;
        """;

    @TempDir
    Path output;

    @Test
    void onlyACertainChangeIsAnError() throws IOException {
        List<String> lines = (WRONG + RIGHT).lines().toList();
        StringBuilder source = new StringBuilder("import java.nio.*; import static java.util.Arrays.*; class X {");
        for (int i = 0; i < lines.size(); i++) {
            source.append("@Offload static void f" + i + "(" + lines.get(i).replace("|", ") {") + "}\n");
        }
        source.append("""
            static double[] shared = {0};
            static void fill(double[] x, double value) {}
            static class Own { static void sort(double[] x) {} }
            static class Model { int count; double[] weights; transient double[] cache; void add(int n) {} }
            }
            """);

        assertThat(Compilation.of(output, source.toString()).diagnostics())
                .allSatisfy(error -> assertThat(error.getMessage(Locale.ROOT)).contains("changes 'x'", "@InOut"))
                .map(error -> (int) error.getLineNumber())
                .containsExactlyElementsOf(
                        IntStream.rangeClosed(1, (int) WRONG.lines().count())
                                .boxed()
                                .toList());
    }

    @Test
    void aClassOfTheProgramIsNotTakenForTheJdksOfThatName() throws IOException {
        Compilation compilation = Compilation.of(
                output,
                "package geo; class X { @Offload static void f(@In int[] x) { Arrays.sort(x); } }",
                "package geo; class Arrays { static void sort(int[] x) {} }");

        assertThat(compilation.diagnostics()).isEmpty();
    }
}
