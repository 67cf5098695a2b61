package dev.offload.internal.runtime;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.OffloadExecutor;
import dev.offload.OffloadExecutor.SerializableCallable;
import dev.offload.Task;
import dev.offload.TaskFailedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExecutorTest extends WithRuntime {
    private OffloadExecutor pool;

    record Square(int number) implements Callable<Integer> {
        @Override
        public Integer call() {
            return 100 / number * number * number;
        }
    }

    @BeforeEach
    void startPool() {
        start(2);
        pool = runtime.executor();
    }

    static int answer() {
        return 42;
    }

    static int waitAt(String gate) throws InterruptedException {
        Probe.stopAt(gate);
        return 1;
    }

    private static int refuse() throws IOException {
        throw new IOException("no");
    }

    @Test
    void everyKindOfWorkCompilesWithoutACastAndRunsOnACopy() throws Exception {
        int[] cell = {1};
        List<String> list = new ArrayList<>();

        Future<Integer> expression = pool.submit(() -> ++cell[0]);
        assertThat(expression.get()).isEqualTo(2);
        assertThat(pool.submit(ExecutorTest::answer).join()).isEqualTo(42);
        assertThat(pool.submit(() -> Probe.note("void")).join()).isNull();
        assertThat(pool.submit(() -> list.add("a"), list).join()).containsExactly("a");
        assertThat(((ExecutorService) pool).submit(new Square(1)).get()).isEqualTo(100);
        assertThat(tasks.square(pool.submit(() -> 3)).join()).isEqualTo(9);
        pool.execute(() -> Probe.note("executed"));
        runtime.close();

        assertThat(Probe.events()).contains("void", "executed");
        assertThat(cell).containsExactly(1);
        assertThat(list).isEmpty();
    }

    @Test
    void aFailureNamesTheWorkAndWhatItCaptured() {
        int zero = Integer.parseInt("0");
        int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
        Task<Integer> lambda = pool.submit(() -> 1 / zero);

        assertThatThrownBy(lambda::get)
                .isInstanceOf(ExecutionException.class)
                .cause()
                .isInstanceOf(TaskFailedException.class)
                .hasMessageContaining("ExecutorTest.aFailureNamesTheWorkAndWhatItCaptured:" + line + "(0) threw");
        assertThat(failureOf(pool.submit(ExecutorTest::refuse)).task()).isEqualTo("ExecutorTest.refuse(…)");
        assertThat(failureOf(pool.submit(new Square(0))).task()).isEqualTo("ExecutorTest.Square.call(…)");

        pool.execute(() -> Probe.note("" + 1 / zero));
        assertThatThrownBy(runtime::close).hasMessageContainingAll("never asked for", "ArithmeticException");
    }

    @Test
    void whatCannotTravelIsRefusedWithTheWayOut() {
        ExecutorService plain = pool;
        OffloadExecutor own = pool;
        Thread thread = Thread.currentThread();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> plain.submit(() -> 1).get())
                .withMessageContainingAll("a lambda of " + getClass().getName(), "as var or OffloadExecutor");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.submit(() -> thread.getName()).get())
                .withMessageContainingAll("ExecutorTest.whatCannotTravel", "java.lang.Thread");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool.submit(() -> own.isShutdown()).get())
                .withMessageContaining("stays on the host");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CompletableFuture.supplyAsync(() -> 1, pool).get())
                .withMessageContaining("toCompletableFuture()");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new ExecutorCompletionService<Integer>(pool)
                        .submit(new Square(1))
                        .get())
                .withMessageContaining("asCompleted");

        pool.shutdown();
        assertThat(pool.isTerminated()).isTrue();
    }

    @Test
    void invokeAllWaitsForAllOrCancelsTheLateOnes() throws Exception {
        List<Future<Integer>> all = pool.invokeAll(List.of(() -> 1, ExecutorTest::refuse, () -> 3));
        assertThat(all).allMatch(Future::isDone);
        assertThat(all.get(2).get()).isEqualTo(3);
        assertThatThrownBy(all.get(1)::get).hasMessageContaining("IOException: no");

        assertThat(pool.invokeAll(List.of(() -> waitAt("shut")), 20, MILLISECONDS))
                .singleElement()
                .matches(Future::isCancelled);

        SerializableCallable<Integer> waits = () -> waitAt("shut");
        List<Callable<Integer>> mixed = List.of(waits, () -> 2);
        assertThatIllegalArgumentException().isThrownBy(() -> pool.invokeAll(mixed));
        runtime.close();
    }

    @Test
    void invokeAnyTakesTheFirstSuccessAndLeavesNothingToReport() throws Exception {
        assertThat(pool.<Integer>invokeAny(List.of(ExecutorTest::refuse, () -> 2, () -> waitAt("shut"))))
                .isEqualTo(2);
        assertThatThrownBy(() -> pool.invokeAny(List.of(ExecutorTest::refuse, ExecutorTest::refuse)))
                .isInstanceOf(ExecutionException.class)
                .hasCauseInstanceOf(TaskFailedException.class);
        assertThatThrownBy(() -> pool.invokeAny(List.of(() -> waitAt("shut")), 20, MILLISECONDS))
                .isInstanceOf(TimeoutException.class);
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> pool.invokeAny(List.of(() -> waitAt("shut"))))
                .isInstanceOf(InterruptedException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> pool.invokeAny(List.of()));
        runtime.close();
    }

    @Test
    void shutdownLetsItsTasksFinishAndLeavesTheRuntimeOpen() throws Exception {
        Task<Integer> waiting = pool.submit(() -> waitAt("gate"));
        pool.shutdown();

        assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        assertThat(pool.awaitTermination(1, MILLISECONDS)).isFalse();
        assertThat(runtime.executor().submit(() -> 5).join()).isEqualTo(5);

        Probe.open("gate");
        assertThat(pool.awaitTermination(30, SECONDS)).isTrue();
        assertThat(waiting.join()).isEqualTo(1);
    }

    @Test
    void oneThatStartsItsOwnRuntimeTreatsFailuresAsAPoolDoesAndClosesIt() throws Exception {
        runtime.close();
        OffloadExecutor own = OffloadExecutor.start();
        Future<Integer> failing = own.submit(ExecutorTest::refuse);
        own.execute(() -> Integer.parseInt("unheard"));
        Future<Integer> waiting = own.submit(() -> waitAt("gate"));
        own.shutdown();
        assertThat(own.isTerminated()).isFalse();

        Probe.open("gate");
        assertThat(own.awaitTermination(30, SECONDS)).isTrue();

        Probe.awaitRanksGone();
        assertThat(waiting.get()).isEqualTo(1);
        assertThatThrownBy(failing::get).hasMessageContaining("IOException: no");
        assertThat(Probe.notices()).singleElement().asString().contains("NumberFormatException", "unheard");
    }

    @Test
    void aLargeResultCanBeReadWhileItsRuntimeCloses() throws Exception {
        runtime.close();
        OffloadExecutor own = OffloadExecutor.start();
        Future<List<String>> rows = own.submit(
                () -> IntStream.range(0, 2_000_000).mapToObj(String::valueOf).toList());
        own.shutdown();

        while (!own.isTerminated()) {
            assertThat(rows.get()).hasSize(2_000_000);
        }
    }

    @Test
    void shutdownNowCancelsItsOwnTasksOnly() throws Exception {
        Task<Integer> other = runtime.executor().submit(() -> waitAt("other"));
        List<Task<Integer>> own = IntStream.range(0, 50)
                .mapToObj(i -> pool.submit(() -> waitAt("own")))
                .toList();
        Probe.awaitEvent("own");

        assertThat(pool.shutdownNow()).isEmpty();

        assertThat(own).allMatch(Future::isCancelled);
        assertThat(pool.awaitTermination(30, SECONDS)).isTrue();
        Probe.open("other");
        assertThat(other.join()).isEqualTo(1);
    }
}
