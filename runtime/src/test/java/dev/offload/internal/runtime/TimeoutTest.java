package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskFailedException;
import dev.offload.TaskOptions;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class TimeoutTest extends WithRuntime {
    @Offload(timeout = "20ms", retries = 1)
    static void hang(TaskContext context) throws InterruptedException {
        Probe.stopAt("attempt " + context.attempt());
    }

    @Offload
    static void ignoreInterrupts() {
        while (!Probe.isOpen("end")) {
            Thread.interrupted();
            LockSupport.parkNanos(1_000_000);
        }
    }

    @Test
    void eachTimeoutUsesUpARetry() {
        start(1);

        TaskFailedException failure = failureOf(TimeoutTestTasks.on(runtime).hang());

        assertThat(failure).hasMessageContaining("TimeoutTest.hang() timed out after 20ms");
        assertThat(failure.attempts()).isEqualTo(2);
        assertThat(failure.remoteClass()).isEmpty();
    }

    @Test
    void theTasksBehindOneThatIgnoresInterruptsRunOnANewRank() {
        start(1);
        Task<Void> stuck = TimeoutTestTasks.on(runtime)
                .with(TaskOptions.none().withTimeout(Duration.ofMillis(20)))
                .ignoreInterrupts();
        Task<Integer> behind = tasks.square(2);

        assertThat(failureOf(stuck)).hasMessageContaining("timed out");
        assertThat(behind.join()).isEqualTo(4);
        Probe.open("end");
    }

    @Test
    void timeInTheQueueDoesNotCount() {
        start(1);
        Duration timeout = Duration.ofMillis(500);
        Task<String> ahead = tasks.with(TaskOptions.none().withTimeout(timeout.plusMillis(100)))
                .pass("never");
        Task<Integer> queued =
                tasks.with(TaskOptions.none().withTimeout(timeout)).square(2);

        assertThat(failureOf(ahead)).hasMessageContaining("timed out");
        assertThat(queued.join()).isEqualTo(4);
    }
}
