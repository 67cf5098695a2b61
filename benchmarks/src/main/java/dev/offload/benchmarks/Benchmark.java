package dev.offload.benchmarks;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.benchmarks.loops.Loops;
import dev.offload.benchmarks.loops.Subject;
import java.util.concurrent.Callable;

/** Measures the runtime alone, with two ranks on one node, and prints a table of medians and ranges. */
public final class Benchmark {
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 9;
    private static final int TASKS = 500_000;
    private static final int TRIPS = 10_000;
    private static final int ARGUMENTS = 20;

    private Benchmark() {}

    public static void main(String[] args) throws Exception {
        try (OffloadRuntime runtime =
                OffloadRuntime.builder().ranks(Subject.WORKERS).start()) {
            Loops<?> loops = new Loops<>(new OffloadSubject(runtime), Subject.WORKERS);
            loops.awaitWorkers();
            Table.printHeader();
            report("Empty tasks a second, 1,024 in flight", "%,.0f", () -> TASKS * 1e9 / (double) loops.flood(TASKS));
            report("Round trip, µs", "%.1f", () -> (double) loops.trips(TRIPS) / 1e3 / TRIPS);
            report(
                    "16 MiB argument, GB/s",
                    "%.2f",
                    () -> (double) ARGUMENTS * Loops.LARGE_BYTES / (double) loops.arguments(ARGUMENTS));
            report("Kill to the task's restart, ms", "%.1f", () -> (double) loops.kill() / 1e6);
            report("Kill to the replacement's first task, ms", "%.0f", () -> (double) outage(runtime, loops) / 1e6);
        }
    }

    /** With the other rank kept busy, the killed task can start again only on the replacement. */
    private static long outage(OffloadRuntime runtime, Loops<?> loops) throws Exception {
        loops.awaitWorkers();
        Task<Void> busy = LoadsTasks.on(runtime).awaitCancellation();
        try {
            return loops.killNow();
        } finally {
            busy.cancel(true);
        }
    }

    private static void report(String name, String format, Callable<Double> round) throws Exception {
        Table.measure(name, format, WARM_UP_ROUNDS, ROUNDS, round);
    }
}
