package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskFailedException;
import dev.offload.TaskOptions;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
class FailuresTest extends WithRuntime {
    /** Holds a thread, and is among its own causes. */
    static final class Awkward extends Exception {
        final Thread thread = Thread.currentThread();

        Awkward() {
            super("awkward");
            initCause(new IllegalStateException("inner", this));
        }
    }

    static final class BrokenClass {
        static final int VALUE = Integer.parseInt("broken");

        private BrokenClass() {}
    }

    @Offload(retries = 2)
    static int succeedAt(TaskContext context, int attempt) {
        if (context.attempt() < attempt) {
            throw new IllegalStateException("attempt " + context.attempt());
        }
        return context.attempt();
    }

    @Offload
    static int throwA(String kind) throws Awkward {
        return switch (kind) {
            case "StackOverflowError" -> throwA(kind) + 1;
            case "OutOfMemoryError" -> new long[Integer.MAX_VALUE].length;
            case "ExceptionInInitializerError" -> BrokenClass.VALUE;
            default -> throw new Awkward();
        };
    }

    private FailuresTestTasks own;

    @BeforeEach
    void startOneRank() {
        start(1);
        own = FailuresTestTasks.on(runtime);
    }

    @Test
    void aCheckedExceptionComesBackAsData() {
        TaskFailedException failure = failureOf(tasks.failUnlessOpen("valve"));

        assertThat(failure.task()).isEqualTo("Work.failUnlessOpen(\"valve\")");
        assertThat(failure.attempts()).isEqualTo(1);
        assertThat(failure.ranks()).containsExactly(0);
        assertThat(failure.remoteClass()).isEqualTo("java.io.IOException");
        assertThat(failure.remoteMessage()).isEqualTo("valve is shut");
        assertThat(failure.remoteStack()).contains("Work.failUnlessOpen(Work.java:");
        assertThat(failure)
                .hasMessageStartingWith("task Work.failUnlessOpen(\"valve\") threw java.io.IOException: valve is shut")
                .hasStackTraceContaining("Caused by: java.io.IOException: valve is shut");
        assertThat(Probe.events()).containsExactly("valve");
    }

    @ParameterizedTest
    @ValueSource(strings = {"StackOverflowError", "OutOfMemoryError", "ExceptionInInitializerError", "Awkward"})
    void whateverATaskThrowsCostsNoRank(String kind) {
        assertThat(failureOf(own.throwA(kind)).remoteClass()).endsWith(kind);

        assertThat(tasks.square(2).join()).isEqualTo(4);
        assertThat(Probe.notices()).isEmpty();
    }

    @Test
    void dependantsFailWithTheFirstCauseAndDoNotRun() {
        tasks.pass("busy");
        Task<String> source = tasks.failUnlessOpen("valve");
        Task<String> calledBefore = tasks.echo(tasks.echo(source));
        Probe.open("busy");
        String cause = failureOf(source).getMessage();
        Task<List<String>> calledAfter = tasks.echo(Input.all(List.of(source)));

        for (Task<?> dependant : List.of(calledBefore, calledAfter)) {
            TaskFailedException failure = failureOf(dependant);
            assertThat(failure).hasMessage("task Work.echo(…) did not run, because " + cause);
            assertThat(failure.task()).isEqualTo(source.toString());
        }
        assertThat(Probe.events()).doesNotContain("echo");
    }

    @Test
    void aFailureTravelsDownALongChain() {
        tasks.pass("busy");
        Task<String> last = tasks.failUnlessOpen("valve");
        for (int i = 0; i < 50_000; i++) {
            last = tasks.echo(last);
        }
        Probe.open("busy");

        assertThat(failureOf(last).remoteMessage()).isEqualTo("valve is shut");
    }

    @Test
    void aTaskIsRetriedAsItsAnnotationAsks() {
        assertThat(own.succeedAt(3).join()).isEqualTo(3);

        TaskFailedException failure = failureOf(own.succeedAt(4));
        assertThat(failure.attempts()).isEqualTo(3);
        assertThat(failure.ranks()).containsExactly(0, 0, 0);
        assertThat(failure.remoteMessage()).isEqualTo("attempt 3");
    }

    @Test
    void optionsOverrideTheAnnotationForTheirStubAlone() {
        assertThat(own.with(TaskOptions.none().withRetries(4)).succeedAt(5).join())
                .isEqualTo(5);
        assertThat(failureOf(own.with(TaskOptions.none().withRetries(0)).succeedAt(2))
                        .attempts())
                .isEqualTo(1);
        assertThat(failureOf(own.succeedAt(5)).attempts()).isEqualTo(3);
    }

    @Test
    void aLabelNamesTheCallAndLeavesOtherOptionsAlone() {
        FailuresTestTasks labelled = own.with(TaskOptions.none().withRetries(1))
                .with(TaskOptions.none().withLabel("line 12"));

        TaskFailedException failure = failureOf(labelled.succeedAt(9));

        assertThat(failure.task()).isEqualTo("FailuresTest.succeedAt(9) [line 12]");
        assertThat(failure.attempts()).isEqualTo(2);
    }

    @Test
    void getWrapsTheFailureAsAFutureMust() {
        Task<String> task = tasks.failUnlessOpen("valve");

        assertThatThrownBy(task::get)
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(TaskFailedException.class);
        assertThat(task).isDone().isNotCancelled();
    }
}
