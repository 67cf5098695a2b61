package dev.offload.internal.runtime;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.TaskFailedException;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

/** Tasks that call tasks. */
final class Parents {
    private Parents() {}

    @Offload
    static int fibonacci(TaskContext context, int n) {
        if (n < 2) {
            return n;
        }
        ParentsTasks tasks = ParentsTasks.on(context);
        return tasks.plus(tasks.fibonacci(n - 1), tasks.fibonacci(n - 2)).join();
    }

    @Offload
    static int plus(int a, int b) {
        return a + b;
    }

    @Offload
    static int descend(TaskContext context, int levels) {
        return levels == 0
                ? 0
                : 1 + ParentsTasks.on(context).descend(levels - 1).join();
    }

    @Offload
    static int fanOut(TaskContext context, int count) {
        return IntStream.range(0, count).mapToObj(i -> ParentsTasks.on(context).plus(i, 1)).toList().stream()
                .mapToInt(Task::join)
                .sum();
    }

    @Offload
    static int noted(String note) {
        Probe.note(note);
        return note.length();
    }

    @Offload
    static int gated(TaskContext context, String gate) {
        Probe.note(gate);
        Probe.eventually().until(() -> Probe.isOpen(gate) || context.isCancelled());
        Probe.note(gate + (context.isCancelled() ? " cancelled" : " passed"));
        return 1;
    }

    @Offload
    static int failsAtFirst(String note) {
        Probe.note(note);
        if (Collections.frequency(Probe.events(), note) == 1) {
            throw new IllegalStateException("the first time");
        }
        return 10;
    }

    @Offload(retries = 1)
    static int retried(TaskContext context) {
        ParentsTasks tasks = ParentsTasks.on(context);
        return tasks.noted("good").join()
                + tasks.noted("good").join()
                + tasks.failsAtFirst("flaky").join();
    }

    @Offload
    static void careless(TaskContext context) {
        var unused = ParentsTasks.on(context).failsAtFirst("ignored");
    }

    @Offload
    static String careful(TaskContext context) {
        ParentsTasks tasks = ParentsTasks.on(context);
        try {
            return "" + tasks.plus(tasks.failsAtFirst("caught"), Input.of(1)).join();
        } catch (TaskFailedException e) {
            return e.getMessage();
        }
    }

    @Offload
    static int waitsFor(TaskContext context, String first, String gate) {
        ParentsTasks tasks = ParentsTasks.on(context);
        return tasks.noted(first).join() + tasks.gated(gate).join();
    }

    @Offload
    static boolean polls(TaskContext context) {
        Task<Integer> child = ParentsTasks.on(context).plus(1, 2);
        Probe.eventually().until(child::isDone);
        return child.toCompletableFuture().isDone();
    }

    @Offload
    static boolean givesUp(TaskContext context) throws Exception {
        Task<Integer> child = ParentsTasks.on(context).gated("slow");
        Probe.awaitEvent("slow");
        assertThatThrownBy(() -> child.get(5, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        return child.cancel(false);
    }

    @Offload
    static void savesWhenAsked(TaskContext context) {
        Probe.note("running");
        Probe.eventually().until(context::shouldSave);
        context.save(1);
        Probe.note("should save: " + context.shouldSave());
        Probe.eventually().until(context::isCancelled);
    }
}
