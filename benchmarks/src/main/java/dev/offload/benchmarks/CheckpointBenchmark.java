package dev.offload.benchmarks;

import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * Compares a minute of work on a resident of 256 MiB that has five checkpoints with a minute that has none. One rank
 * works, so a second core is free. The minutes are cut into fifths, which take turns.
 */
public final class CheckpointBenchmark {
    private static final int BYTES = 256 << 20;
    private static final int PAIRS = 10;
    private static final Duration FIFTH =
            Duration.ofSeconds(Long.getLong("benchmark.seconds", 60)).dividedBy(5);

    /** A fifth outlasts this once, with time left to write the checkpoint. Half a fifth ends before it. */
    private static final Duration INTERVAL = FIFTH.multipliedBy(2).dividedBy(3);

    private record Work(int steps, long nanos) {
        Work plus(Work other) {
            return new Work(steps + other.steps, nanos + other.nanos);
        }

        double millisAStep() {
            return (double) nanos / 1e6 / steps;
        }
    }

    private final OffloadRuntime runtime;
    private final double[] field = new double[BYTES / Double.BYTES];

    private CheckpointBenchmark(OffloadRuntime runtime) {
        this.runtime = runtime;
    }

    public static void main(String[] args) {
        try (OffloadRuntime runtime =
                OffloadRuntime.builder().ranks(1).checkpointInterval(INTERVAL).start()) {
            CheckpointBenchmark benchmark = new CheckpointBenchmark(runtime);
            benchmark.work(FIFTH.dividedBy(4), 0);
            Duration half = FIFTH.dividedBy(2);
            Pairs pairs = Pairs.measure(
                    0,
                    PAIRS,
                    () -> benchmark.work(half, 0).plus(benchmark.work(half, 0)).millisAStep(),
                    () -> benchmark.work(FIFTH, 1).millisAStep());
            Table.printHeader();
            pairs.printBaseline("A step without checkpoints, ms", "%.2f");
            pairs.printSubject("A step with one of 256 MiB every " + FIFTH.toMillis() / 1e3 + " s, ms", "%.2f");
            pairs.printSlowdown("Slower by, %");
        }
    }

    @Offload
    static void step(@InOut double[] field) {
        for (int i = 0; i < field.length; i++) {
            field[i] = Math.sqrt(field[i] + 1);
        }
    }

    /** Steps a new resident for that long, with the next step always called already. */
    private Work work(Duration duration, int checkpoints) {
        CheckpointBenchmarkTasks tasks = CheckpointBenchmarkTasks.on(runtime);
        try (Resident<double[]> resident = runtime.resident(field)) {
            tasks.step(resident).join();
            long writtenBefore = bytesWritten();
            long start = System.nanoTime();
            int steps = 1;
            Task<Void> running = tasks.step(resident);
            for (; System.nanoTime() - start < duration.toNanos(); steps++) {
                Task<Void> next = tasks.step(resident);
                running.join();
                running = next;
            }
            running.join();
            Work work = new Work(steps, System.nanoTime() - start);
            long written = (bytesWritten() - writtenBefore) / BYTES;
            if (written != checkpoints) {
                throw new IllegalStateException("the host wrote " + written + " checkpoints in " + duration.toMillis()
                        + " ms, not " + checkpoints + ". The machine is too busy, or the run too short.");
            }
            return work;
        }
    }

    /** By the host's process, as the kernel counts. */
    private static long bytesWritten() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/io"))) {
            return lines.filter(line -> line.startsWith("wchar:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
