package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DependenciesTest extends WithRuntime {
    private static final int MANY = 100_000;

    @Offload
    static String join(String first, String second, String third) {
        return first + second + third;
    }

    @Offload
    static void leaveMark(String mark) {
        Probe.note(mark);
    }

    @Offload
    static long total(List<Long> numbers) {
        return numbers.stream().mapToLong(Long::longValue).sum();
    }

    @BeforeEach
    void startTwoRanks() {
        start(2);
    }

    @Test
    void aTaskWaitsForItsInput() {
        Task<String> dependant = tasks.echo(tasks.pass("input"));
        Probe.awaitEvent("input");
        assertThat(tasks.square(3).join()).isEqualTo(9);
        assertThat(dependant).isNotDone();

        Probe.open("input");

        assertThat(dependant.join()).isEqualTo("input");
    }

    @Test
    void anInputRunsOnceForAllItsDependants() {
        Task<Integer> input = tasks.square(3);
        Task<Integer> early = tasks.sum(Input.all(List.of(input, input)));
        assertThat(early.join()).isEqualTo(18);

        assertThat(tasks.square(input).join()).isEqualTo(81);
        assertThat(Probe.events()).containsExactly("square 3", "sum", "square 9");
    }

    @Test
    void liftedValuesAndTasksKeepTheirPlaces() {
        Task<String> joined = DependenciesTestTasks.on(runtime).join(Input.of("a"), tasks.echo("b"), Input.of(null));

        assertThat(joined.join()).isEqualTo("abnull");
    }

    @Test
    void listsOfInputsMayBeNestedOrEmpty() {
        Input<List<Integer>> mixed = Input.all(List.of(tasks.square(2), Input.of(5), tasks.square(3)));
        Input<List<Integer>> empty = Input.all(List.of());
        Input<List<List<Integer>>> nested = Input.all(List.of(mixed, empty, Input.of(List.of(7))));

        assertThat(tasks.echo(nested).join()).containsExactly(List.of(4, 5, 9), List.of(), List.of(7));
        assertThat(tasks.sum(empty).join()).isZero();
    }

    @Test
    void aVoidTaskGivesNullAndCanBeWaitedFor() {
        Task<Void> mark = DependenciesTestTasks.on(runtime).leaveMark("mark");

        assertThat(tasks.echo(mark).join()).isNull();
        assertThat(Probe.events()).containsExactly("mark", "echo");
    }

    @Test
    void aLongChainFinishes() {
        assertThat(chainFrom(tasks.add(0, 0)).join()).isEqualTo(MANY);
    }

    @Test
    void aWideFanInFinishes() {
        List<Task<Long>> leaves =
                LongStream.range(0, MANY).mapToObj(i -> tasks.add(i, 1)).toList();

        assertThat(DependenciesTestTasks.on(runtime).total(Input.all(leaves)).join())
                .isEqualTo(MANY * (MANY + 1L) / 2);
    }

    @Test
    void aTaskOfAnotherRuntimeIsRefusedAsAnInput() {
        try (OffloadRuntime other = OffloadRuntime.builder().ranks(1).start()) {
            Task<Integer> foreign = WorkTasks.on(other).square(2);

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> tasks.square(foreign))
                    .withMessageContaining("Work.square(2) belongs to another runtime");
        }
    }

    private Task<Long> chainFrom(Task<Long> first) {
        Task<Long> last = first;
        for (int i = 0; i < MANY; i++) {
            last = tasks.add(last, Input.of(1L));
        }
        return last;
    }
}
