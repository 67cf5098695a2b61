package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.offload.OffloadException;
import dev.offload.Task;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What would make {@code main} take another path when it runs again, and how a resumed run tells that it has. */
@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
class DepartureTest extends WithRunFolder {
    @Test
    void theOrderOfCompletionIsRepeated() throws Exception {
        List<String> order = List.of("c", "a", "d", "b");
        Main takeInOrder = (runtime, tasks) -> {
            Iterator<Task<String>> completed = runtime.asCompleted(
                            Stream.of("a", "b", "c", "d").map(tasks::pass), 3)
                    .iterator();
            for (String gate : order) {
                Probe.open(gate);
                assertThat(completed.next().join()).isEqualTo(gate);
            }
        };
        run(settings().ranks(3), takeInOrder);

        assertThat(run(settings().strictResume(true), takeInOrder).ran()).isEmpty();
    }

    @Test
    void callsThatFollowFromTheOrderAreFoundAgain() throws Exception {
        List<Long> before = new ArrayList<>();
        List<Long> after = new ArrayList<>();
        runAndCrash(foldAsCompleted(150, before));

        Start resumed = run(settings().strictResume(true), foldAsCompleted(300, after));

        assertThat(after).hasSize(300).startsWith(before.toArray(Long[]::new));
        assertThat(resumed.ran()).hasSize(150);
    }

    @Test
    void onceGivesTheValuesOfEachNameBackInOrder() throws Exception {
        runAndCrash((runtime, tasks) -> {
            runtime.once("step", () -> 1);
            runtime.once("nothing", () -> null);
            runtime.once("step", () -> 2);
        });

        run((runtime, tasks) -> {
            assertThat(runtime.once("step", () -> -1)).isEqualTo(1);
            assertThat(runtime.once("step", () -> -2)).isEqualTo(2);
            assertThat(runtime.once("nothing", () -> "something")).isNull();
            assertThat(runtime.once("step", () -> 3)).isEqualTo(3);
        });
    }

    @Test
    void aSupplierThatThrowsLeavesNoGap() throws Exception {
        runAndCrash((runtime, tasks) -> {
            assertThatThrownBy(() -> runtime.once("price", () -> Integer.parseInt("busy")))
                    .isInstanceOf(NumberFormatException.class);
            runtime.once("price", () -> 1);
        });

        run((runtime, tasks) -> assertThat(runtime.once("price", () -> 2)).isEqualTo(1));
    }

    @Test
    void theFirstCallThatMissesIsNamedInOneWarning() throws Exception {
        runAndCrash(squares(3));

        Start resumed = run((runtime, tasks) -> Stream.of(0, 7, 8).forEach(tasks::square));

        assertThat(resumed.warnings())
                .singleElement(STRING)
                .contains("Work.square(7) is not in the journal", "2 finished results", "runtime.once");
        assertThat(resumed.ran()).containsExactlyInAnyOrder("square 7", "square 8");
    }

    @Test
    void strictResumeMakesThatAnErrorAndLosesNothing() throws Exception {
        runAndCrash(squares(3));

        assertThatThrownBy(() -> run(settings().strictResume(true), (runtime, tasks) -> tasks.square(7)))
                .isInstanceOf(OffloadException.class)
                .hasMessageContaining("Work.square(7) is not in the journal");

        assertThat(run(settings().strictResume(true), squares(4)).ran()).containsExactly("square 3");
    }

    /** Each step's argument depends on the order of all completions so far. */
    private static Main foldAsCompleted(int steps, List<Long> order) {
        return (runtime, tasks) -> {
            Iterator<Task<Long>> completed = runtime.asCompleted(
                            LongStream.range(0, 300).mapToObj(i -> tasks.add(i, 0)), 16)
                    .iterator();
            while (order.size() < steps) {
                order.add(completed.next().join());
                tasks.echo(order.hashCode()).join();
            }
        };
    }
}
