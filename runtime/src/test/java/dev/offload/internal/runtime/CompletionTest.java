package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Offload;
import dev.offload.Task;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompletionTest extends WithRuntime {
    @Offload
    static String bracket(String left, String right) {
        return "(" + left + right + ")";
    }

    @BeforeEach
    void startThreeRanks() {
        start(3);
    }

    @Test
    void tasksAreHandedOutAsTheyComplete() {
        Iterator<Task<String>> completed = runtime.asCompleted(
                        List.of(tasks.pass("a"), tasks.pass("b"), tasks.pass("c")))
                .iterator();

        for (String gate : List.of("c", "a", "b")) {
            Probe.open(gate);
            assertThat(completed.next().join()).isEqualTo(gate);
        }
        assertThat(completed).isExhausted();
        assertThatThrownBy(completed::next).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void failedAndCancelledTasksAreHandedOutToo() {
        List<Task<String>> called = List.of(tasks.failUnlessOpen("valve"), tasks.pass("never"), tasks.echo("fine"));
        called.get(1).cancel(true);

        List<Task<String>> handedOut = new ArrayList<>();
        runtime.asCompleted(called).forEach(handedOut::add);

        assertThat(handedOut).containsExactlyInAnyOrderElementsOf(called);
    }

    @Test
    void anEndlessSourceIsReadOnlyAsFarAsTheWindow() {
        AtomicInteger called = new AtomicInteger();
        Iterator<Task<Integer>> completed = runtime.asCompleted(
                        Stream.generate(() -> tasks.square(called.getAndIncrement())), 4)
                .iterator();
        assertThat(called).hasValue(0);

        for (int taken = 0; taken < 100; taken++) {
            assertThat(completed.next()).isDone();
            assertThat(called).hasValue(taken + 4);
        }
    }

    @Test
    void aWindowMustHoldATask() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> runtime.asCompleted(Stream.empty(), 0))
                .withMessage("the window must be 1 or more, not 0");
    }

    @ParameterizedTest
    @CsvSource({"a, a", "ab, (ab)", "abc, ((ab)c)", "abcd, ((ab)(cd))", "abcdefg, (((ab)(cd))((ef)g))"})
    void aReductionHasOneShapeWhateverFinishesFirst(String letters, String tree) {
        List<Task<String>> leaves = letters.chars()
                .mapToObj(letter -> letter == 'a' ? tasks.pass("a") : tasks.echo(Character.toString(letter)))
                .toList();
        Task<String> reduced = runtime.reduce(leaves, CompletionTestTasks.on(runtime)::bracket);

        leaves.stream().skip(1).forEach(Task::join);
        Probe.open("a");

        assertThat(reduced.join()).isEqualTo(tree);
    }

    @Test
    void aReductionNeedsALeaf() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> runtime.reduce(List.<Task<Long>>of(), tasks::add))
                .withMessageContaining("nothing to reduce");
    }
}
