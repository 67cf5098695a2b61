package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import dev.offload.Offload;
import dev.offload.OffloadException;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored") // Some tasks are called and left, as a program may.
class CancellationTest extends WithRuntime {
    @Offload
    static void runUntilCancelled(TaskContext context) {
        Probe.note("running");
        while (!context.isCancelled()) {
            Thread.onSpinWait();
        }
        Probe.note("stopped, interrupted: " + Thread.currentThread().isInterrupted());
    }

    @Offload
    static void waitUntilInterrupted() {
        try {
            Probe.stopAt("running");
        } catch (InterruptedException e) {
            Probe.note("interrupted");
            Thread.currentThread().interrupt();
        }
    }

    @Offload
    static boolean isDisturbed(TaskContext context) {
        return context.isCancelled() || Thread.currentThread().isInterrupted();
    }

    @Test
    void queuedTasksNeverRun() {
        start(1);
        tasks.pass("busy");
        Task<Integer> onTheRank = tasks.square(1);
        Task<Integer> onTheHost = tasks.square(2);
        Task<Integer> kept = tasks.square(3);
        Probe.awaitEvent("busy");

        assertThat(onTheRank.cancel(false)).isTrue();
        // By the time that the host has dealt with this one, it has told the rank of the first.
        assertThat(onTheHost.cancel(false)).isTrue();
        Probe.open("busy");

        assertThat(kept.join()).isEqualTo(9);
        assertThat(Probe.events()).containsExactly("busy", "square 3");
    }

    @Test
    void aRunningTaskSeesThatItIsCancelled() {
        start(1);
        Task<Void> task = CancellationTestTasks.on(runtime).runUntilCancelled();
        Probe.awaitEvent("running");

        assertThat(task.cancel(false)).isTrue();

        assertThat(CancellationTestTasks.on(runtime).isDisturbed().join()).isFalse();
        assertThat(Probe.events()).containsExactly("running", "stopped, interrupted: false");
    }

    @Test
    void anInterruptHitsOnlyTheCancelledTask() {
        start(1);
        Task<Void> task = CancellationTestTasks.on(runtime).waitUntilInterrupted();
        Task<Boolean> next = CancellationTestTasks.on(runtime).isDisturbed();
        Probe.awaitEvent("running");

        task.cancel(true);

        assertThat(next.join()).isFalse();
        assertThat(Probe.events()).containsExactly("running", "interrupted");
        assertThat(Probe.notices()).isEmpty();
    }

    @Test
    void aTaskThatGoesOnLosesItsRankAfterTheGrace() {
        start(OffloadRuntime.builder().ranks(1).cancelGrace(Duration.ofMillis(10)));
        Task<String> deaf = tasks.pass("deaf");
        Probe.awaitEvent("deaf");

        deaf.cancel(false);

        assertThat(tasks.square(2).join()).isEqualTo(4);
        assertThat(Probe.notices()).singleElement(STRING).contains("a cancelled task did not stop");
    }

    @Test
    void dependantsAreCancelledButInputsAreNot() {
        start(1);
        Task<String> input = tasks.pass("input");
        Task<String> middle = tasks.echo(input);
        Task<String> calledBefore = tasks.echo(middle);

        middle.cancel(true);
        Task<String> calledAfter = tasks.echo(middle);
        Probe.open("input");

        assertThatThrownBy(calledBefore::join).isInstanceOf(CancellationException.class);
        assertThatThrownBy(calledAfter::join).isInstanceOf(CancellationException.class);
        assertThat(input.join()).isEqualTo("input");
        runtime.close();
        assertThat(Probe.events()).containsExactly("input");
    }

    @Test
    void aCancelledTaskKeepsTheContractOfAFuture() {
        start(1);
        Task<String> task = tasks.pass("gate");
        assertThatThrownBy(() -> task.get(1, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);

        assertThat(task.cancel(true)).isTrue();

        assertThat(task).isDone().isCancelled();
        assertThatThrownBy(task::get)
                .isInstanceOf(CancellationException.class)
                .hasMessage("task Work.pass(\"gate\") was cancelled");
        assertThat(task.cancel(true)).isFalse();
    }

    @Test
    void aFinishedTaskCannotBeCancelled() {
        start(1);
        Task<Integer> task = tasks.square(2);
        task.join();

        assertThat(task.cancel(true)).isFalse();

        assertThat(task).isNotCancelled();
        assertThat(task.join()).isEqualTo(4);
    }

    @Test
    void anInterruptEndsTheWaitButNotTheTask() {
        start(1);
        Task<String> task = tasks.pass("gate");

        Thread.currentThread().interrupt();
        assertThatThrownBy(task::join).isInstanceOf(OffloadException.class).hasMessageContaining("interrupted");
        assertThatThrownBy(task::get).isInstanceOf(InterruptedException.class);

        Probe.open("gate");
        assertThat(task.join()).isEqualTo("gate");
    }
}
