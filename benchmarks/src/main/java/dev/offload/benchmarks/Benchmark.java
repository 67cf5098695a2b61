package dev.offload.benchmarks;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;

/** Measures the runtime with two ranks on one node, and prints a table of medians and ranges. */
public final class Benchmark {
    private static final int RANKS = 2;
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 9;
    private static final int IN_FLIGHT = 1024;
    private static final int LARGE_BYTES = 16 << 20;

    private interface Round {
        double measure() throws IOException, InterruptedException;
    }

    private final LoadsTasks tasks;
    private final double[] large = new double[LARGE_BYTES / Double.BYTES];

    private Benchmark(OffloadRuntime runtime) {
        tasks = LoadsTasks.on(runtime);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(RANKS).start()) {
            Benchmark benchmark = new Benchmark(runtime);
            benchmark.awaitAllRanks();
            System.out.printf("| Measure | Median of %d | Range |%n|---|---|---|%n", ROUNDS);
            report("Empty tasks a second, 1,024 in flight", "%,.0f", benchmark::tasksPerSecond);
            report("Round trip, µs", "%.1f", benchmark::roundTripMicros);
            report("16 MiB argument, GB/s", "%.2f", benchmark::gigabytesPerSecond);
            report("Kill to the task's restart, ms", "%.1f", benchmark::restartMillis);
        }
    }

    private static void report(String name, String format, Round round) throws IOException, InterruptedException {
        double[] samples = new double[WARM_UP_ROUNDS + ROUNDS];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = round.measure();
        }
        double[] sorted = Arrays.stream(samples).skip(WARM_UP_ROUNDS).sorted().toArray();
        String row = "| %s | " + format + " | " + format + " to " + format + " |%n";
        System.out.printf(Locale.ROOT, row, name, sorted[ROUNDS / 2], sorted[0], sorted[ROUNDS - 1]);
    }

    private double tasksPerSecond() {
        int count = 500_000;
        Queue<Task<Void>> inFlight = new ArrayDeque<>();
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            if (inFlight.size() == IN_FLIGHT) {
                inFlight.remove().join();
            }
            inFlight.add(tasks.empty());
        }
        inFlight.forEach(Task::join);
        return count * 1e9 / (double) (System.nanoTime() - start);
    }

    private double roundTripMicros() {
        int count = 10_000;
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            tasks.empty().join();
        }
        return (double) (System.nanoTime() - start) / 1e3 / count;
    }

    /** One call at a time, each with another array, timed from the call to the end of {@code join()}. */
    private double gigabytesPerSecond() {
        int count = 20;
        long nanos = 0;
        for (int i = 0; i < count; i++) {
            double mark = large[0] + 1;
            Arrays.fill(large, mark);
            long start = System.nanoTime();
            double echoed = tasks.last(large).join();
            nanos += System.nanoTime() - start;
            if (echoed != mark) {
                throw new IllegalStateException("the rank saw " + echoed + ", not " + mark);
            }
        }
        return (double) count * LARGE_BYTES / (double) nanos;
    }

    /** The processes share a monotonic clock, because they are on one node. */
    private double restartMillis() throws IOException, InterruptedException {
        awaitAllRanks();
        Path folder = Files.createTempDirectory("offload-benchmark-");
        Path pidFile = folder.resolve("pid");
        Task<Long> victim = tasks.awaitKill(pidFile);
        while (!Files.exists(pidFile)) {
            Thread.sleep(50);
        }
        ProcessHandle rank =
                ProcessHandle.of(Long.parseLong(Files.readString(pidFile))).orElseThrow();
        Files.delete(pidFile);
        Files.delete(folder);
        long killNanos = System.nanoTime();
        rank.destroyForcibly();
        return (double) (victim.join() - killNanos) / 1e6;
    }

    private void awaitAllRanks() {
        Set<Integer> seen = new HashSet<>();
        while (seen.size() < RANKS) {
            Stream.generate(tasks::rankAfterPause).limit(RANKS).toList().forEach(task -> seen.add(task.join()));
        }
    }
}
