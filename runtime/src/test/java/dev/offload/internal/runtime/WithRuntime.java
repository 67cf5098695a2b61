package dev.offload.internal.runtime;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskFailedException;
import dev.offload.internal.runtime.client.HostRuntime;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** A base for tests of one runtime, whose ranks are threads and whose journal is in memory. */
@ExtendWith(Probe.class)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
abstract class WithRuntime {
    OffloadRuntime runtime;
    WorkTasks tasks;

    void start(int ranks) {
        start(OffloadRuntime.builder().ranks(ranks));
    }

    void start(OffloadRuntime.Builder settings) {
        runtime = settings.start();
        tasks = WorkTasks.on(runtime);
    }

    static TaskFailedException failureOf(Task<?> task) {
        return assertThrows(TaskFailedException.class, task::join);
    }

    /** Unlike {@code close()}, this waits for no task that a test has left at a gate. */
    @AfterEach
    void abandonRuntime() {
        if (runtime instanceof HostRuntime host) {
            host.abandon();
        }
    }
}
