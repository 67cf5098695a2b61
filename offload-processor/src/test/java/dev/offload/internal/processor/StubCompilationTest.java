package dev.offload.internal.processor;

import static org.assertj.core.api.Assertions.assertThat;

import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.TypeSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.AbstractProcessor;
import javax.annotation.processing.RoundEnvironment;
import javax.annotation.processing.SupportedAnnotationTypes;
import javax.lang.model.SourceVersion;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.tools.Diagnostic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever a task looks like, its stub compiles without a warning. */
class StubCompilationTest {
    @TempDir
    Path output;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@Offload static void f(boolean a, byte b, char c, short d, long e, float f, double[][] g) {}",
                "@Offload static void f(Object a, Map<String, ? super int[]> b, List<?>[] c) {}",
                "@Offload static <T extends Number & Comparable<T>> T f(T a, T b) { return a; }",
                "@Offload static <E extends Enum<E>, S extends Set<E>> S f(Class<E> type) { return null; }",
                "@Offload static <Task, X, Input> Task f(X a, Input b) { return null; }",
                "@Offload @SafeVarargs static <T> int f(List<T>... lists) { return lists.length; }",
                "@Offload @SuppressWarnings(\"unchecked\") static <T> void f(T... values) {}",
                "@Offload @SuppressWarnings(\"rawtypes\") static List f(Map raw) { return null; }",
                "@Offload static <E extends Exception> void f() throws E, Own {}"
                        + " @SuppressWarnings(\"serial\") private static class Own extends Throwable {}",
                "@Offload @Deprecated(since = \"2\", forRemoval = true) static void f(int a) {}",
                "@Deprecated static class Old {} @Offload static void f(Old old) {}",
                "@Offload static void f(int submitter, int overrides, int F_0, int XTasks, int X, int dev, int $L) {}",
                "@Offload static void f() {} @Offload static void f(int a) {} @Offload static void F(int a) {}",
                "@Offload static void on(int a) {} @Offload static void notify(String a) {}",
                "@Offload static void invoke(int a) {} @Offload static void yield() {} @Offload static void $T() {}",
                "static class Task {} static class Object {} @Offload static Task f(Object a) { return null; }",
                "class Outer<T> { class Inner {} } @Offload static void f(Outer<String>.Inner inner) {}",
            })
    void forAnySignature(String members) throws IOException {
        assertCleanStub("geo/XTasks", "package geo; public class X { " + members + " }");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "class X { @Offload static void x() {} }",
                "class X<T> { @Offload static <T> void f(T a) {} }",
                "interface X { @Offload static void f(int a) {} }",
                "enum X { A; @Offload static X f(X a) { return a; } }",
                "record X(int a) { @Offload static X f(X a) { return a; } }",
                "class Outer<T> { class X { @Offload static void f() {} } }",
                "@Deprecated(forRemoval = true) class X { @Offload static void f(X a) {} }",
                "class First {} class X { @Offload static void f() {} }",
            })
    void forAnyOwner(String source) throws IOException {
        assertCleanStub("XTasks", source);
    }

    @Test
    void besideClassesWithTheNamesThatItUses() throws IOException {
        assertCleanStub(
                "XTasks",
                "class X { @Offload(timeout = \"1s\") static Task f(Duration a) { return null; } }",
                "class Task {}",
                "class Duration {}",
                "class Object {}");
    }

    @Test
    void withTheTypesThatCallersExpect() throws IOException {
        assertCleanStub("geo/XTasks", """
            package geo;
            public class X {
                @Offload public static int count(String... words) { return words.length; }
                @Offload public static void print(TaskContext context, Number number) {}
                @Offload public static <T> T same(T value) { return value; }
                @Offload @SafeVarargs public static <T> int sizes(List<T>... lists) { return 0; }
            }
            """, """
            class Caller {
                void call(geo.XTasks tasks) {
                    Task<Integer> count = tasks.count("a", "b");
                    Task<Integer> lifted = tasks.count(Input.of(new String[0]));
                    Task<Void> printed = tasks.print(count);
                    Task<Integer> same = tasks.same(count);
                    Task<List<Integer>> both = tasks.same(Input.all(List.of(count, same)));
                    tasks.sizes(List.of(1), List.of(2));
                }
            }
            """);
    }

    @Test
    void withAnInputForEachReaderAndAnArrayForEachBuffer() throws IOException {
        assertCleanStub("XTasks", """
            import java.nio.*;
            class X {
                @Offload static DoubleBuffer smooth(TaskContext context, @In DoubleBuffer field) { return field; }
                @Offload static int train(@In double[] model, @In List<DoubleBuffer> batches) { return 0; }
                @Offload static List<LongBuffer> split(IntBuffer own, List<List<? extends ShortBuffer>> more) { return null; }
                @Offload static ByteBuffer bytes(@In ByteBuffer view, ByteBuffer value) { return value; }
                @Offload static void step(@InOut double[] field, @In double[] model, int steps) {}
                @Offload static <T> T any(@In double[] model, T value, Object other) { return value; }
                @Offload @Gang(2) static FloatBuffer gang(@In FloatBuffer all) { return all; }

                void call(XTasks tasks, Resident<double[]> r, Task<double[][]> rows, Resident<byte[]> b) {
                    Task<double[]> t = tasks.smooth(tasks.smooth(r));
                    tasks.train(r, Input.all(List.of(t, r, Input.part(rows, 1), Input.of(new double[1]))));
                    Task<List<long[]>> buckets = tasks.split(new int[1], List.of(List.of(new short[1])));
                    Input<long[]> third = Input.part(buckets, 2);
                    Input<String> nested = Input.part(Input.part(Input.of(List.of(List.of("a"))), 0), 0);
                    Task<ByteBuffer> bytes = tasks.bytes(b, ByteBuffer.allocate(1));
                    tasks.step(r, r, 1);
                    tasks.step(r, r, Input.of(1));
                    tasks.step(r, t, Input.of(1));
                    Task<String> plain = tasks.any(r, "a", 1);
                    Task<String> withResident = tasks.any(r, plain, t);
                    Task<String> withInputs = tasks.any(t, plain, r);
                    Task<List<float[]>> members = tasks.gang(Input.of(new float[1]));
                    List<Task<double[]>> all = java.util.stream.Stream.of(r).map(tasks::smooth).toList();
                    Input.all(List.of(buckets).stream().map(each -> Input.part(each, 2)).toList());
                }
            }
            """);
    }

    @Test
    void whenTypesAndConstantsAreGeneratedLater() throws IOException {
        Compilation compilation = Compilation.of(
                output,
                List.of(new LateGenerator(), new OffloadProcessor()),
                "class X { @Offload static void f(List<Late> late) {} }",
                "class Y { @Offload(retries = Late.RETRIES) static void f() {} }");

        assertThat(compilation.diagnostics()).isEmpty();
        assertThat(output.resolve("XTasks.class")).exists();
        assertThat(output.resolve("YTasks.java")).content().contains("withRetries(7)");
    }

    @Test
    void overTheStubOfAnEarlierBuild() throws IOException {
        assertCleanStub("XTasks", "class X { @Offload static void before() {} }");

        Compilation again = Compilation.of(output, "class X { @Offload static void after() {} }");

        assertThat(again.diagnostics()).noneMatch(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR);
        assertThat(output.resolve("XTasks.java")).content().contains("after()").doesNotContain("before()");
    }

    private void assertCleanStub(String stub, String... sources) throws IOException {
        assertThat(Compilation.of(output, sources).diagnostics()).isEmpty();
        assertThat(output.resolve(stub + ".class")).exists();
    }

    @SupportedAnnotationTypes("*")
    private static final class LateGenerator extends AbstractProcessor {
        private boolean written;

        @Override
        public SourceVersion getSupportedSourceVersion() {
            return SourceVersion.latestSupported();
        }

        @Override
        public boolean process(Set<? extends TypeElement> annotations, RoundEnvironment round) {
            if (!written) {
                written = true;
                FieldSpec retries = FieldSpec.builder(int.class, "RETRIES", Modifier.STATIC, Modifier.FINAL)
                        .initializer("7")
                        .build();
                TypeSpec late = TypeSpec.classBuilder("Late").addField(retries).build();
                try {
                    JavaFile.builder("", late).build().writeTo(processingEnv.getFiler());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            return false;
        }
    }
}
