package dev.offload.internal.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Input;
import dev.offload.OffloadRuntime;
import dev.offload.TaskContext;
import dev.offload.TaskOptions;
import dev.offload.spi.TaskInvoker;
import dev.offload.spi.TaskMethod;
import dev.offload.spi.TaskSubmitter;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs generated stubs against a submitter that records the calls, and their invokers as a rank would. */
class StubBehaviourTest {
    private static final String SURVEY = """
            package geo;
            public class Survey {
                @Offload(retries = 2, maxRankDeaths = 5, timeout = "1m 30s", version = 4, keepResult = false)
                public static String image(TaskContext context, int shot, double[] model) {
                    return "rank " + context.rank() + ", shot " + shot + ", " + model.length + " cells";
                }
                @Offload static void nothing() {}
                @Offload protected static void fail() throws java.io.IOException { throw new java.io.IOException("full"); }
                @Offload @SafeVarargs static <T extends Number & Comparable<T>> T max(List<T> first, T... rest) {
                    T max = Collections.max(first);
                    for (T value : rest) max = value.compareTo(max) > 0 ? value : max;
                    return max;
                }
                @Offload static String kind(Object value) { return "the task"; }
                static String kind(String value) { return "its overload"; }

                static class Fragile {
                    static { if (true) throw new IllegalStateException(); }
                    @Offload static void touch() {}
                }
            }
            """;

    @TempDir
    Path output;

    private URLClassLoader classes;

    @AfterEach
    void closeClasses() throws IOException {
        classes.close();
    }

    @Test
    void describesTheTaskAndRunsIt() throws Throwable {
        Call call = calls("tasks.image(7, new double[3]);").get(0);

        assertThat(call.method.name()).isEqualTo("Survey.image");
        assertThat(call.method.signature()).isEqualTo("geo.Survey.image(int,double[])");
        assertThat(call.method.version()).isEqualTo(4);
        assertThat(call.method.options())
                .usingRecursiveComparison()
                .isEqualTo(TaskOptions.none()
                        .withRetries(2)
                        .withMaxRankDeaths(5)
                        .withTimeout(Duration.ofSeconds(90))
                        .withKeepResult(false));
        assertThat(call.overrides).isSameAs(TaskOptions.none());
        assertThat(call.run()).isEqualTo("rank 3, shot 7, 3 cells");
    }

    @Test
    void fillsInTheDefaults() throws Throwable {
        Call call = calls("tasks.nothing();").get(0);

        assertThat(call.method.options())
                .usingRecursiveComparison()
                .isEqualTo(
                        TaskOptions.none().withRetries(0).withMaxRankDeaths(3).withKeepResult(true));
        assertThat(call.run()).isNull();
    }

    @Test
    void passesInputsOnUntouched() throws Exception {
        List<Call> calls = calls("tasks.kind(Input.of(1)); tasks.kind(1);");

        assertThat(calls.get(0).arguments).containsExactly(Input.of(1));
        assertThat(calls.get(0).method).isSameAs(calls.get(1).method);
    }

    @Test
    void accumulatesOverridesWithoutChangingTheStub() throws Exception {
        List<Call> calls = calls("""
                TaskOptions none = TaskOptions.none();
                tasks.with(none.withRetries(1).withLabel("line 12")).with(none.withRetries(9)).nothing();
                tasks.nothing();
                """);

        assertThat(calls.get(0).overrides.retries()).contains(9);
        assertThat(calls.get(0).overrides.label()).contains("line 12");
        assertThat(calls.get(1).overrides).isSameAs(TaskOptions.none());
    }

    @Test
    void runsAGenericVarargsTask() throws Throwable {
        Call call = calls("tasks.max(List.of(1), 5, 2);").get(0);

        assertThat(call.method.signature()).isEqualTo("geo.Survey.max(java.util.List,java.lang.Number[])");
        assertThat(call.run()).isEqualTo(5);
    }

    @Test
    void runsTheTaskAndNotItsOverload() throws Throwable {
        assertThat(calls("tasks.kind(\"text\");").get(0).run()).isEqualTo("the task");
    }

    @Test
    void letsCheckedExceptionsThrough() throws Exception {
        Call call = calls("tasks.fail();").get(0);

        assertThatThrownBy(call::run).isInstanceOf(IOException.class).hasMessage("full");
    }

    @Test
    void leavesItToTheRankToInitialiseTheOwner() throws Exception {
        Call call = calls("FragileTasks.on(runtime).touch();").get(0);

        assertThat(call.method.signature()).isEqualTo("geo.Survey.Fragile.touch()");
        assertThatThrownBy(call::run).isInstanceOf(ExceptionInInitializerError.class);
    }

    @Test
    void keepsVisibility() throws Exception {
        load(SURVEY);
        Class<?> stub = classes.loadClass("geo.SurveyTasks");

        assertThat(stub).isPublic().isFinal();
        assertThat(classes.loadClass("geo.FragileTasks")).isPackagePrivate();
        assertThat(stub.getDeclaredMethod("image", Input.class, Input.class).getModifiers())
                .isEqualTo(Modifier.PUBLIC);
        assertThat(stub.getDeclaredMethod("fail").getModifiers()).isEqualTo(Modifier.PROTECTED);
        assertThat(stub.getDeclaredMethod("nothing").getModifiers()).isZero();
    }

    /** What these statements submit. They may use {@code runtime}, and its stub {@code tasks}. */
    private List<Call> calls(String statements) throws Exception {
        load(SURVEY, """
                package geo;
                public class Caller {
                    public static void call(OffloadRuntime runtime) {
                        SurveyTasks tasks = SurveyTasks.on(runtime);
                        %s
                    }
                }
                """.formatted(statements));
        List<Call> calls = new ArrayList<>();
        InvocationHandler submit = (proxy, method, given) -> {
            calls.add(new Call((TaskMethod) given[0], (TaskOptions) given[1], List.of((Object[]) given[2])));
            return null;
        };
        Object runtime = fake(submit, OffloadRuntime.class, TaskSubmitter.class);
        classes.loadClass("geo.Caller").getMethod("call", OffloadRuntime.class).invoke(null, runtime);
        return calls;
    }

    private void load(String... sources) throws IOException {
        Compilation compilation = Compilation.of(output, sources);
        classes = compilation.classLoader();
        assertThat(compilation.diagnostics()).isEmpty();
    }

    private static Object fake(InvocationHandler handler, Class<?>... interfaces) {
        return Proxy.newProxyInstance(StubBehaviourTest.class.getClassLoader(), interfaces, handler);
    }

    private record Call(TaskMethod method, TaskOptions overrides, List<Object> arguments) {
        Object run() throws Throwable {
            Constructor<? extends TaskInvoker> constructor = method.invoker().getDeclaredConstructor();
            constructor.setAccessible(true);
            TaskContext rankThree = (TaskContext) fake((proxy, asked, given) -> 3, TaskContext.class);
            return constructor.newInstance().invoke(method.index(), rankThree, arguments.toArray());
        }
    }
}
