package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Input;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
class FlowTest extends WithRuntime {
    @Test
    void aCallWaitsWhileTooManyTasksAreOutstanding() throws Exception {
        start(OffloadRuntime.builder().ranks(1).maxPending(2));
        tasks.pass("busy");
        tasks.square(1);
        FutureTask<Task<Integer>> third = new FutureTask<>(() -> tasks.square(2));

        Probe.awaitBlockedIn(startThread(third), "submit");
        Probe.open("busy");

        assertThat(third.get().join()).isEqualTo(4);
    }

    @Test
    void aCallThatWaitsCanBeInterrupted() {
        start(OffloadRuntime.builder().ranks(1).maxPending(1));
        tasks.pass("busy");
        FutureTask<Task<Integer>> second = new FutureTask<>(() -> tasks.square(2));
        Thread caller = startThread(second);
        Probe.awaitBlockedIn(caller, "submit");

        caller.interrupt();

        assertThatThrownBy(second::get)
                .hasMessageContaining("interrupted while waiting for room to call task Work.square(2)");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 16})
    void manyThreadsGetThroughANarrowLimit(int maxPending) {
        start(OffloadRuntime.builder().ranks(2).maxPending(maxPending));
        Supplier<Task<Long>> sumOfThousand =
                () -> runtime.reduce(LongStream.range(0, 1000).mapToObj(i -> tasks.add(i, 1)), tasks::add);

        List<CompletableFuture<Task<Long>>> sums = Stream.generate(
                        () -> CompletableFuture.supplyAsync(sumOfThousand, FlowTest::startThread))
                .limit(4)
                .toList();

        assertThat(sums).extracting(sum -> sum.join().join()).containsOnly(500_500L);
    }

    @Test
    void anIdleRankTakesOverWhatIsQueuedOnABusyOne() {
        start(2);
        Task<String> slow = tasks.pass("slow");
        tasks.pass("quick");
        Probe.awaitEvent("slow");
        Probe.awaitEvent("quick");
        List<Task<Integer>> queued =
                IntStream.range(0, 10).mapToObj(tasks::square).toList();

        Probe.open("quick");

        assertThat(tasks.sum(Input.all(queued)).join()).isEqualTo(285);
        assertThat(slow).isNotDone();
        Probe.open("slow");
        runtime.close();
        assertThat(Probe.events()).doesNotHaveDuplicates();
    }

    private static Thread startThread(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }
}
