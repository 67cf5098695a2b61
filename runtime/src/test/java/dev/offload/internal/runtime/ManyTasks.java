package dev.offload.internal.runtime;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.atomic.LongAdder;

/** A program for a JVM of its own: {@code ManyTasks DIR COUNT}. It prints its figures as properties. */
final class ManyTasks {
    private static final int WINDOW = 50_000;
    private static final int SAMPLE_EVERY = 1_000_000;
    private static final LongAdder executions = new LongAdder();

    private ManyTasks() {}

    @Offload
    static long triple(long number) {
        executions.increment();
        return 3 * number;
    }

    public static void main(String[] args) throws IOException {
        long count = Long.parseLong(args[1]);
        long startNanos = System.nanoTime();
        try (OffloadRuntime runtime =
                OffloadRuntime.builder().ranks(2).dir(Path.of(args[0])).start()) {
            ManyTasksTasks tasks = ManyTasksTasks.on(runtime);
            Queue<Task<Long>> window = new ArrayDeque<>();
            long called = 0;
            for (long answered = 0; answered < count; answered++) {
                while (called < count && window.size() < WINDOW) {
                    window.add(tasks.triple(called++));
                }
                if (window.remove().join() != 3 * answered) {
                    throw new AssertionError("a wrong result for " + answered);
                }
                if ((answered + 1) % SAMPLE_EVERY == 0) {
                    System.out.println("anonymousKiB." + (answered + 1) + "=" + anonymousKiB());
                }
            }
            System.out.println("millis=" + (System.nanoTime() - startNanos) / 1_000_000);
        }
        System.out.println("executions=" + executions);
    }

    private static String anonymousKiB() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("RssAnon:"))
                .findFirst()
                .orElseThrow()
                .replaceAll("\\D", "");
    }
}
