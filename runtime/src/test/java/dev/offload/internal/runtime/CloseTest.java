package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.THROWABLE;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.offload.OffloadException;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskFailedException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
class CloseTest extends WithRuntime {

    private record Wrapper(OffloadRuntime runtime) implements AutoCloseable {
        @Override
        public void close() {
            runtime.close();
        }
    }

    private Task<String> unfinished;

    @Test
    void waitsForOutstandingTasks() throws Exception {
        start(1);
        Task<String> task = tasks.echo(tasks.pass("gate"));
        Thread closer = new Thread(runtime::close);
        closer.start();

        Probe.awaitBlockedIn(closer, "close");
        Probe.open("gate");
        closer.join();

        assertThat(task.join()).isEqualTo("gate");
    }

    @Test
    void waitsWhenTheTryBlockReturns() {
        start(1);

        assertThat(returnUnfinishedSum().join()).isEqualTo(1000);
    }

    @Test
    void reportsFailuresThatNobodyLookedAt() {
        start(1);
        tasks.failUnlessOpen("first");
        failureOf(tasks.failUnlessOpen("seen"));
        failureOf(tasks.echo(tasks.failUnlessOpen("seen through a dependant")));
        tasks.echo(tasks.failUnlessOpen("second"));

        TaskFailedException report = assertThrows(TaskFailedException.class, runtime::close);

        assertThat(report).hasMessageContainingAll("2 tasks failed", "never asked for", "first is shut");
        assertThat(report.getSuppressed()).singleElement(THROWABLE).hasMessageContaining("second is shut");
    }

    @Test
    void doesNotWaitWhenAnExceptionLeavesTheTryBlock() {
        assertDropsItsTasks(() -> {
            try (OffloadRuntime closed = runtime) {
                failWithATaskRunning(closed);
            }
        });
    }

    @Test
    void doesNotWaitInAFinallyBlockThatAnExceptionPasses() {
        assertDropsItsTasks(() -> {
            try {
                failWithATaskRunning(runtime);
            } finally {
                runtime.close();
            }
        });
    }

    @Test
    void doesNotWaitWhenAWrapperIsClosedByAnException() {
        assertDropsItsTasks(() -> {
            try (Wrapper wrapper = new Wrapper(runtime)) {
                failWithATaskRunning(wrapper.runtime());
            }
        });
    }

    @Test
    void aClosedRuntimeKeepsItsResultsAndTakesNothingNew() {
        start(1);
        Task<Integer> task = tasks.square(2);
        runtime.close();
        runtime.close();

        assertThat(task.join()).isEqualTo(4);
        assertThat(task.toCompletableFuture()).isCompletedWithValue(4);
        for (ThrowingCallable use : List.<ThrowingCallable>of(
                () -> tasks.square(3), () -> runtime.once("seed", () -> 1), () -> runtime.checkpoint(1))) {
            assertThatThrownBy(use).isInstanceOf(OffloadException.class).hasMessage("the runtime is closed");
        }
    }

    @Test
    void leavesNoThread(@TempDir Path temp) {
        // Chronicle starts threads of its own, once for the JVM.
        useEveryKindOfThread(temp.resolve("first"));
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        useEveryKindOfThread(temp.resolve("second"));

        Probe.eventually()
                .untilAsserted(
                        () -> assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(before));
    }

    private void useEveryKindOfThread(Path dir) {
        start(OffloadRuntime.builder().ranks(2).dir(dir));
        CompletableFuture<String> callback = tasks.pass(dir.toString()).toCompletableFuture();
        Probe.open(dir.toString());
        callback.join();
        runtime.close();
    }

    private Task<Long> returnUnfinishedSum() {
        try (OffloadRuntime closed = runtime) {
            return closed.reduce(Stream.generate(() -> tasks.add(0, 1)).limit(1000), tasks::add);
        }
    }

    private void assertDropsItsTasks(ThrowingCallable main) {
        start(1);

        assertThatThrownBy(main).hasMessage("from main").hasNoSuppressedExceptions();

        assertThatThrownBy(unfinished::join).hasMessage("the runtime is closed");
    }

    private void failWithATaskRunning(OffloadRuntime open) {
        unfinished = WorkTasks.on(open).pass("never");
        Probe.awaitEvent("never");
        throw new IllegalStateException("from main");
    }
}
