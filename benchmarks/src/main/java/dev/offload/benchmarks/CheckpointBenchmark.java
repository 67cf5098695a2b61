package dev.offload.benchmarks;

import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;

/**
 * Compares a minute of work on a resident of 256 MiB that has five checkpoints with a minute that has none. One rank
 * works, so a second core is free. The minutes are cut into fifths, which take turns.
 */
public final class CheckpointBenchmark {
    private static final int BYTES = 256 << 20;
    private static final int PAIRS = 10;
    private static final Path RUN_FOLDER = Path.of("benchmarks/target/checkpoints-run");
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
        try (OffloadRuntime runtime = OffloadRuntime.builder()
                .ranks(1)
                .dir(RUN_FOLDER)
                .fresh(true)
                .checkpointInterval(INTERVAL)
                .start()) {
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
            Set<String> before = valueFiles();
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
            long written =
                    valueFiles().stream().filter(name -> !before.contains(name)).count();
            if (written != checkpoints) {
                throw new IllegalStateException("the store wrote " + written + " checkpoints in " + duration.toMillis()
                        + " ms, not " + checkpoints + ". The machine is too busy, or the run too short.");
            }
            return work;
        }
    }

    /** Without the drafts, which have a suffix. */
    private static Set<String> valueFiles() {
        String[] names = RUN_FOLDER.resolve("journal/values").toFile().list((folder, name) -> !name.contains("."));
        return names == null ? Set.of() : Set.of(names);
    }
}
