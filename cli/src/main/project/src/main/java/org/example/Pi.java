package org.example;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Estimates pi by throwing darts. Each task's seed is the same on replay, so a fault does not change the estimate. */
public final class Pi {
    private static final int DARTS = 100_000;

    private Pi() {}

    @Offload
    static long hits(TaskContext context, int darts) {
        SplittableRandom random = new SplittableRandom(context.seed());
        return random.doubles(darts)
                .filter(x -> Math.hypot(x, random.nextDouble()) < 1)
                .count();
    }

    static double estimate(OffloadRuntime runtime, int batches) {
        PiTasks tasks = PiTasks.on(runtime);
        long hits = Stream.generate(() -> tasks.hits(DARTS)).limit(batches).toList().stream()
                .mapToLong(Task::join)
                .sum();
        return 4.0 * (double) hits / DARTS / batches;
    }

    public static void main(String[] args) {
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            int batches = args.length == 0 ? 8 : Integer.parseInt(args[0]);
            System.out.println(estimate(runtime, batches));
        }
    }
}
