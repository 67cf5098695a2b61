package dev.offload.internal.runtime.code;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.executor.Work;
import dev.offload.spi.TaskMethod;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TaskCodeTest {
    private static final String TASKS = """
        enum Colour { RED, GREEN, BLUE }
        static int helper() { return HELPER; }
        @Offload static String text(int n) { try { return n > helper() ? "WORD" : "b"; } finally { helper(); } }
        @Offload static String lambda() { Supplier<Supplier<String>> s = () -> () -> "WORD"; return s.get().get(); }
        @Offload static String anonymous() { return new Object() { String word() { return "WORD"; } }.word(); }
        @Offload static int choice(Colour c) { switch (c) { case FIRST: return 1; case BLUE: return 2; } return 0; }
        @Offload static String parent(TaskContext c) { return PTasks.on(c).lambda().join(); }
        """;

    @TempDir
    Path temp;

    record Named(String name) implements Callable<String> {
        @Override
        public String call() {
            return System.getProperty("of.work", name);
        }
    }

    @Test
    void theDigestChangesWithTheTasksOwnCodeAndWithNothingElse() throws Exception {
        String constants =
                IntStream.range(0, 300).mapToObj(i -> "\"" + i + "\"").collect(joining(","));
        String elsewhere = "@Offload static Object earlier(Colour c) { switch (c) { case BLUE: case GREEN: case RED: }"
                + " Runnable r = () -> {}; return List.of(new Object() {}, " + constants + "); }\n\n";
        Build first = Build.of(temp, tasks("a", "RED", 1));
        Build editedElsewhere = Build.of(temp, elsewhere + tasks("a", "RED", 2));
        Build edited = Build.of(temp, tasks("c", "GREEN", 1));

        for (String name : List.of("text", "lambda", "anonymous", "choice", "parent")) {
            assertThat(first.task(name).digest())
                    .as(name)
                    .isEqualTo(editedElsewhere.task(name).digest())
                    .isNotEqualTo(edited.task(name).digest());
        }
        assertThat(first.task("parent").takesContext()).isTrue();
        assertThat(first.task("text").takesContext()).isFalse();
    }

    @Test
    void anArrayIsOnlyReadIfNoWayChangesItOrLetsItOut() throws Exception {
        List<String> readers = List.of(
                "return a[a.length - 1];",
                "long sum = 0; for (long x : a) sum += x; return sum;",
                "return a == null ? 0 : a[b == null ? (int) (n * 2L % 3) : Math.abs((int) b[0])];",
                "return read(1L, a, n);",
                "long[] c = a.clone(); c[0]++; return c;",
                "System.arraycopy(a, 0, b, 0, n); b[0] = a[1]; return Arrays.copyOf(a, n);");
        List<String> others = List.of(
                "a[0] = 1; return 0;",
                "a[n]++; return 0;",
                "a[b == null ? 0 : 1] = b[0] + b.length; return 0;",
                "a[switch (n) { case 1 -> 2; default -> 3; }] = 1; return 0;",
                "long[] c = b; for (int i = 0; i < 2; i++) { c[0] = 1; c = a; } return 0;",
                "(n > 0 ? a : b)[0] = 1; return 0;",
                "try { return b[n]; } catch (RuntimeException e) { a[0] = 1; return 0; }",
                "return a;",
                "kept = a; return 0;",
                "return new Object[] {a};",
                "return List.of(a).size();",
                "return a == b;",
                "return a.hashCode();",
                "synchronized (a) { return 0; }",
                "LongSupplier s = () -> a[0]; return s.getAsLong();",
                "System.arraycopy(b, 0, a, 0, n); return 0;",
                "Arrays.sort(a); return 0;",
                "return swap(a, b, n);",
                "return unseen(a);");
        List<String> bodies = Stream.concat(readers.stream(), others.stream()).toList();
        Build build = Build.of(
                temp,
                """
                        static Object kept;
                        static long read(long by, long[] a, int n) { return n == 0 ? a[0] : read(by, a, n - 1); }
                        static long swap(long[] x, long[] y, int n) { return n == 0 ? y[0]++ : swap(y, x, n - 1); }
                        static native long unseen(long[] a);
                        """
                        + IntStream.range(0, bodies.size())
                                .mapToObj(i -> "@Offload static Object t" + i
                                        + "(TaskContext context, double d, long[] a, long[] b, int n) {"
                                        + bodies.get(i) + "}")
                                .collect(joining()));
        for (int i = 0; i < bodies.size(); i++) {
            TaskMethod method = build.method("t" + i);
            assertThat(TaskCode.onlyReadsArray(method.invoker(), method.index(), 1))
                    .as(bodies.get(i))
                    .isEqualTo(i < readers.size());
        }
    }

    @Test
    void namesAreFoundThroughHelpersInitializersAndLambdas() throws Exception {
        TaskCode code = Build.of(temp, """
            static class Limits { static final int MOST = Integer.getInteger("most", 3); }
            static String variable(String name, String otherwise) { return System.getenv().getOrDefault(name, otherwise); }
            static String unreached() { return System.getenv("UNREACHED") + System.getProperty("unreached"); }
            @Offload static Object reads(boolean b) {
                Supplier<String> later = () -> System.getenv(b ? "ONE" : "OTHER");
                return List.of(later.get(), variable("HELPED", "no name"), System.getProperty("units", "km"),
                        Limits.MOST, Boolean.getBoolean("fast"), P.class.getResource("near.txt"),
                        P.class.getResourceAsStream("/top.txt"), ClassLoader.getSystemResource("a/b.txt"));
            }
            """).task("reads");

        assertThat(code.variables()).containsExactlyInAnyOrder("ONE", "OTHER", "HELPED");
        assertThat(code.properties()).containsExactlyInAnyOrder("units", "most", "fast");
        assertThat(code.resources()).containsExactlyInAnyOrder("p/near.txt", "top.txt", "a/b.txt");
    }

    @Test
    void anExecutorsWorkIsReadLikeATask() {
        TaskCode code = TaskCode.of(Work.of(new Named("")).method());

        assertThat(code.properties()).containsExactly("of.work");
        assertThat(code.digest()).isNotZero();
        assertThat(code.takesContext()).isFalse();
    }

    private static String tasks(String word, String first, int helper) {
        return TASKS.replace("WORD", word).replace("FIRST", first).replace("HELPER", String.valueOf(helper));
    }
}
