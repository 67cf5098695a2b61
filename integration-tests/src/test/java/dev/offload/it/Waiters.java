package dev.offload.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.testkit.Harness;
import dev.offload.testkit.History;
import dev.offload.testkit.Run;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** A program: {@code Waiters FOLDER}. It finishes ten tasks, and then has two wait for the folder's "go". */
final class Waiters {
    private Waiters() {}

    public static void main(String[] args) {
        Path folder = Path.of(args[0]);
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            WorkTasks tasks = WorkTasks.on(runtime);
            int sum = IntStream.range(0, 10).map(i -> tasks.square(i).join()).sum();
            List.of(tasks.waitForGo(folder, 1), tasks.waitForGo(folder, 2)).forEach(Task::join);
            System.out.println("sum " + sum);
        }
    }

    /** Returns once both are waiting. */
    static Run start(Harness harness) {
        Run run = harness.program(Waiters.class, harness.folder().toString()).start();
        awaitBoth(harness.folder());
        return run;
    }

    static void awaitBoth(Path folder) {
        Waits.until(() -> Work.waitingIn(folder).size() == 2);
    }

    static History finish(Harness harness, Run run) throws IOException {
        Work.go(harness.folder());
        assertThat(run.assertSucceeded().output()).contains("sum 285");
        return run.history().assertNoTaskRanAgain();
    }
}
