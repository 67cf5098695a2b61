package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class UnkeptResultsTest extends WithRunFolder {
    @Offload(keepResult = false)
    static int next(int number) {
        Probe.note("next " + number);
        return number + 1;
    }

    @BeforeEach
    void runTheChain() throws Exception {
        runAndCrash((runtime, tasks) -> tasks.square(chain(runtime)).join());
    }

    @Test
    void takeNoDisk() throws Exception {
        run((runtime, tasks) -> assertThat(tasks.with(TaskOptions.none().withKeepResult(false))
                        .noise(1, BLOB_BYTES)
                        .join())
                .hasSize(BLOB_BYTES));

        assertThat(valueFiles()).isEmpty();
    }

    @Test
    void areNotComputedWhileNothingNeedsThem() throws Exception {
        Start resumed = run((runtime, tasks) ->
                assertThat(tasks.square(chain(runtime)).join()).isEqualTo(9));

        assertThat(resumed.ran()).isEmpty();
        assertThat(resumed.warnings()).isEmpty();
    }

    @Test
    void areComputedOnceWhenMainAsks() throws Exception {
        Start resumed = run((runtime, tasks) -> {
            Task<Integer> last = chain(runtime);
            assertThat(last.toCompletableFuture().join()).isEqualTo(3);
            assertThat(last.join()).isEqualTo(3);
        });

        assertThat(resumed.ran()).containsExactly("next 0", "next 1", "next 2");
    }

    @Test
    void areComputedOnceWhenNewTasksNeedThem() throws Exception {
        Start resumed = run((runtime, tasks) -> {
            Task<Integer> last = chain(runtime);
            assertThat(tasks.sum(Input.all(List.of(last, tasks.echo(last)))).join())
                    .isEqualTo(6);
        });

        assertThat(resumed.ran()).containsExactly("next 0", "next 1", "next 2", "echo", "sum");
    }

    @Test
    void canBeCancelledBeforeTheyAreComputed() throws Exception {
        Start resumed = run((runtime, tasks) -> {
            Task<Integer> last = chain(runtime);
            assertThat(last.cancel(false)).isTrue();
            assertThatThrownBy(tasks.echo(last)::join).isInstanceOf(CancellationException.class);
        });

        assertThat(resumed.ran()).isEmpty();
    }

    @Test
    void cannotBeComputedAfterClose() throws Exception {
        List<Task<Integer>> kept = new ArrayList<>();
        run((runtime, tasks) -> kept.add(chain(runtime)));

        assertThatThrownBy(kept.get(0).toCompletableFuture()::join).hasMessageContaining("the runtime is closed");
    }

    private static Task<Integer> chain(OffloadRuntime runtime) {
        UnkeptResultsTestTasks own = UnkeptResultsTestTasks.on(runtime);
        return own.next(own.next(own.next(0)));
    }
}
