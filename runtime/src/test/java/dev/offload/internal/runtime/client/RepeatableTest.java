package dev.offload.internal.runtime.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.TaskOptions;
import java.util.List;
import org.junit.jupiter.api.Test;

class RepeatableTest {
    @Offload
    static long one() {
        return 1;
    }

    @Offload(repeatable = false)
    static long now() {
        return System.nanoTime();
    }

    @Test
    void theMarkAndItsOverrideReachTheCall() {
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(1).start()) {
            RepeatableTestTasks tasks = RepeatableTestTasks.on(runtime);
            TaskOptions none = TaskOptions.none();

            assertThat(List.of(
                            tasks.one(),
                            tasks.now(),
                            tasks.with(none.withRepeatable(false)).one(),
                            tasks.with(none.withRepeatable(true)).now()))
                    .map(task -> TaskHandle.of(task)
                            .callOf(((HostRuntime) runtime).calls)
                            .options
                            .policy()
                            .repeatable())
                    .containsExactly(true, false, false, true);
        }
    }
}
