package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Task;
import dev.offload.TaskFailedException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CallbacksTest extends WithRuntime {
    @BeforeEach
    void startTwoRanks() {
        start(2);
    }

    @Test
    void aCallbackThatBlocksHoldsNothingUp() {
        CompletableFuture<String> release = new CompletableFuture<>();
        CompletableFuture<String> blocked = tasks.pass("gate")
                .toCompletableFuture()
                .thenApply(gate -> {
                    Probe.note("in callback");
                    return release.join();
                });
        Probe.open("gate");
        Probe.awaitEvent("in callback");

        assertThat(tasks.square(2).toCompletableFuture().join()).isEqualTo(4);

        release.complete("released");
        assertThat(blocked.join()).isEqualTo("released");
    }

    @Test
    void manyCallbacksCanWaitForTasksOfTheirOwn() {
        Task<String> trigger = tasks.pass("gate");
        List<CompletableFuture<Integer>> squares = IntStream.range(0, 100)
                .mapToObj(number -> trigger.toCompletableFuture()
                        .thenApply(gate ->
                                tasks.square(number).toCompletableFuture().join()))
                .toList();

        Probe.open("gate");

        assertThat(squares.stream().mapToInt(CompletableFuture::join).sum()).isEqualTo(328_350);
    }

    @Test
    void aFailureReachesTheFuture() {
        CompletableFuture<String> future = tasks.failUnlessOpen("valve").toCompletableFuture();

        assertThatThrownBy(future::join).hasCauseInstanceOf(TaskFailedException.class);
    }

    @Test
    void cancellationPassesBothWays() {
        Task<String> first = tasks.pass("first");
        Task<String> second = tasks.pass("second");
        CompletableFuture<String> ofSecond = second.toCompletableFuture();

        assertThat(first.toCompletableFuture().cancel(true)).isTrue();
        second.cancel(true);

        assertThat(first).isCancelled();
        assertThatThrownBy(ofSecond::join).isInstanceOf(CancellationException.class);
    }

    @Test
    void closeWaitsForCallbacksAndTheTasksThatTheyCall() {
        CompletableFuture<Integer> chained = tasks.pass("gate")
                .toCompletableFuture()
                .thenCompose(gate -> tasks.square(2).toCompletableFuture())
                .thenCompose(four -> tasks.square(four).toCompletableFuture());
        Probe.open("gate");

        runtime.close();

        assertThat(chained).isCompletedWithValue(16);
    }

    @Test
    void aCallbackCanCloseTheRuntime() {
        CompletableFuture<Void> closed =
                tasks.pass("gate").toCompletableFuture().thenRun(runtime::close);

        Probe.open("gate");
        closed.join();

        assertThatThrownBy(() -> tasks.square(2)).hasMessage("the runtime is closed");
    }
}
