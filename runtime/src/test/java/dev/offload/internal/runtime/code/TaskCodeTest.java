package dev.offload.internal.runtime.code;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.executor.Work;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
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
