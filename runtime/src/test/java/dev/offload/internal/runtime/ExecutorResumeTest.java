package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadExecutor;
import dev.offload.Task;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;

class ExecutorResumeTest extends WithRunFolder {

    static int noted(int number) {
        Probe.note("ran " + number);
        return number;
    }

    @Test
    void finishedLambdasAreAnsweredByWhatTheyCaptured() throws Exception {
        IntFunction<Main> upTo = count -> (runtime, tasks) -> {
            for (int number : IntStream.range(0, count).toArray()) {
                assertThat(runtime.executor().submit(() -> noted(number)).get()).isEqualTo(number);
            }
        };
        runAndCrash(upTo.apply(2));

        Start resumed = run(upTo.apply(3));

        assertThat(resumed.ran()).containsExactly("ran 2");
        assertThat(resumed.warnings()).isEmpty();
    }

    @Test
    void invokeAnyHasTheSameWinnerWhenAnotherWouldBeFaster() throws Exception {
        Main race = (runtime, tasks) -> assertThat(
                        runtime.executor().<Integer>invokeAny(List.of(() -> ExecutorTest.waitAt("slow"), () -> 2)))
                .isEqualTo(2);
        runAndCrash(race);
        Probe.open("slow");

        assertThat(run(race).warnings()).isEmpty();
    }

    /** Each piece of work keeps its compiler-made name in the second build, and all but the first get other code. */
    @Test
    void afterAnEditOnlyUnchangedCodeKeepsItsResults() throws Exception {
        String source = """
                import java.util.*;
                import java.util.concurrent.*;
                import java.util.function.*;
                public class Edited implements Function<dev.offload.OffloadExecutor, List<String>> {
                    BLANK
                    static String unrelated() { return "WORD"; }
                    public List<String> apply(dev.offload.OffloadExecutor pool) {
                        return List.of(
                            pool.submit(() -> System.getProperty("build")).join(),
                            pool.submit(() -> "WORD").join(),
                            pool.submit(() -> "WORD" + "".trim()).join(),
                            pool.submit(() -> Optional.<String>empty().orElseGet(() -> "WORD")).join(),
                            pool.submit(anonymous()).join(),
                            pool.submit(inside()).join());
                    }
                    static Callable<String> anonymous() {
                        return new Callable<>() { public String call() { return "WORD"; } };
                    }
                    static dev.offload.OffloadExecutor.SerializableCallable<String> inside() {
                        return () -> new Object() { String word() { return "WORD"; } }.word();
                    }
                }
                """;
        assertThat(buildAndRun("old", source.replace("BLANK", ""))).containsOnly("old");

        assertThat(buildAndRun("new", source.replace("BLANK", "\n\nstatic Object more = \"constants\";")))
                .containsExactly("old", "new", "new", "new", "new", "new");
    }

    @SuppressWarnings("unchecked")
    private List<String> buildAndRun(String build, String source) throws Exception {
        Path file = Files.writeString(temp.resolve("Edited.java"), source.replace("WORD", build));
        String api = Path.of(Task.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toString();
        String[] arguments = {"-proc:none", "-cp", api, "-d", classes.toString(), file.toString()};
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, System.out, System.out, arguments))
                .isZero();

        List<String> results = new ArrayList<>();
        System.setProperty("build", build);
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
            Thread.currentThread().setContextClassLoader(loader);
            var program = (Function<OffloadExecutor, List<String>>)
                    loader.loadClass("Edited").getConstructor().newInstance();
            run(settings().keepResults(true), (runtime, tasks) -> results.addAll(program.apply(runtime.executor())));
        } finally {
            System.clearProperty("build");
        }
        return results;
    }
}
