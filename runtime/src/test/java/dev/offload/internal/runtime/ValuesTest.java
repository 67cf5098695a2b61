package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.Task;
import dev.offload.internal.transport.link.Ring;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
class ValuesTest extends WithRuntime {
    /** Can be written, but not read. */
    static final class Unreadable implements Serializable {
        private void readObject(ObjectInputStream in) throws IOException {
            throw new IOException("no way back");
        }
    }

    @Offload
    static int[] increment(int[] numbers) {
        numbers[0]++;
        return numbers;
    }

    @Offload
    static Object makeThread() {
        return new Thread(() -> {});
    }

    @Offload
    static Object makeUnreadable() {
        return new Unreadable();
    }

    private ValuesTestTasks own;

    @BeforeEach
    void startOneRank() {
        start(1);
        own = ValuesTestTasks.on(runtime);
    }

    @Test
    void argumentsAreCapturedAtTheCall() {
        tasks.pass("busy");
        int[] numbers = {1};
        Task<int[]> plain = tasks.echo(numbers);
        Task<int[]> lifted = tasks.echo(Input.of(numbers));

        numbers[0] = 2;
        Probe.open("busy");

        assertThat(plain.join()).containsExactly(1);
        assertThat(lifted.join()).containsExactly(1);
    }

    @Test
    void aTaskCannotChangeTheCallersArgument() {
        int[] numbers = {1};

        assertThat(own.increment(numbers).join()).containsExactly(2);
        assertThat(numbers).containsExactly(1);
    }

    @Test
    void everyUserOfAResultGetsACopy() {
        Task<int[]> source = tasks.echo(new int[] {1});
        source.join()[0] = 100;

        assertThat(own.increment(source).join()).containsExactly(2);
        assertThat(own.increment(source).join()).containsExactly(2);
        assertThat(source.join()).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, Ring.CAPACITY - 1, Ring.CAPACITY, 5 * Ring.CAPACITY + 3})
    void valuesOfAnySizePassThroughTheRings(int length) {
        byte[] bytes = Work.noiseOf(1, length);
        List<Task<byte[]>> copies = List.of(tasks.echo(bytes), tasks.echo(tasks.noise(1, length)));

        assertThat(tasks.echo(Input.all(copies)).join()).hasSize(2).allMatch(copy -> Arrays.equals(copy, bytes));
    }

    @Test
    void anArgumentThatCannotBeWrittenIsRefusedAtTheCall() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> tasks.echo(List.of(new Thread(() -> {}))))
                .withMessageContainingAll("Work.echo", "java.lang.Thread");
        assertThat(tasks.square(2).join()).isEqualTo(4);
    }

    @Test
    void aTaskInsideAPlainValueIsRefusedAtTheCall() {
        List<Task<Integer>> notGathered = List.of(tasks.square(2));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> tasks.echo(notGathered))
                .withMessageContainingAll("Work.echo", "Input.all");
    }

    @Test
    void anArgumentThatCannotBeReadFailsItsTaskAlone() {
        // The rank must pass over the rest, which is more than the ring holds.
        Task<?> unreadable = tasks.echo(List.of(new Unreadable(), new byte[2 * Ring.CAPACITY]));
        Task<Integer> next = tasks.square(2);

        assertThat(failureOf(unreadable)).hasMessageContainingAll("Work.echo", "arguments", "Unreadable");
        assertThat(next.join()).isEqualTo(4);
        assertThat(Probe.notices()).isEmpty();
    }

    @Test
    void aResultThatCannotBeWrittenFailsItsTask() {
        assertThat(failureOf(own.makeThread())).hasMessageContainingAll("makeThread", "result", "java.lang.Thread");
        assertThat(tasks.square(2).join()).isEqualTo(4);
    }

    @Test
    void aResultThatCannotBeReadFailsWhoeverReadsIt() {
        Task<Object> unreadable = own.makeUnreadable();

        assertThat(failureOf(unreadable)).hasMessageContainingAll("makeUnreadable", "ValuesTest$Unreadable");
        assertThat(failureOf(tasks.echo(unreadable))).hasMessageContainingAll("Work.echo", "ValuesTest$Unreadable");
    }

    @Test
    void mainCannotJournalAValueThatCannotBeWritten() {
        Thread thread = new Thread(() -> {});

        assertThatIllegalArgumentException()
                .isThrownBy(() -> runtime.once("worker", () -> thread))
                .withMessageContainingAll("once(\"worker\")", "java.lang.Thread");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> runtime.checkpoint(List.of(tasks.square(2))))
                .withMessageContainingAll("checkpoint", "Task");
    }
}
