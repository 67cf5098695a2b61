package dev.offload.benchmarks;

import dev.offload.Input;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.benchmarks.loops.Loops;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.Stream;

/** Whether the cost of a task grows with the length of a run, the size of a graph or the number of ranks. */
public final class ScaleBenchmark {
    private static final int BLOCK_TASKS = 100_000;
    private static final int ROUNDS = 9;

    private final OffloadRuntime runtime;
    private final ScaleBenchmarkTasks tasks;

    private ScaleBenchmark(OffloadRuntime runtime) {
        this.runtime = runtime;
        tasks = ScaleBenchmarkTasks.on(runtime);
    }

    public static void main(String[] args) throws Exception {
        Table.printHeader();
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(2).start()) {
            ScaleBenchmark benchmark = new ScaleBenchmark(runtime);
            benchmark.reportLongRun();
            reportGraph("chain", benchmark::chain);
            reportGraph("fan-in", benchmark::fanIn);
            for (int ranks : List.of(2, 8, 32)) {
                benchmark.reportPool(ranks);
            }
        }
        for (int ranks : List.of(10, 100, 1000, 10_000)) {
            SimulatedPool pool = new SimulatedPool(ranks);
            Table.measure(
                    "The coordinator alone, with " + ranks + " simulated ranks, µs a task",
                    "%.2f",
                    3,
                    ROUNDS,
                    () -> (double) pool.nanosFor(5 * BLOCK_TASKS) / 1e3 / (5 * BLOCK_TASKS));
        }
        SimulatedShuffle.report();
    }

    @Offload
    static int increment(int number) {
        return number + 1;
    }

    @Offload
    static int sum(List<Integer> numbers) {
        return numbers.stream().mapToInt(Integer::intValue).sum();
    }

    private void reportLongRun() throws Exception {
        Loops<?> loops = new Loops<>(new OffloadSubject(runtime), 2);
        loops.awaitWorkers();
        int blocksDone = 0;
        for (int blocks : List.of(10, 20, 50, 100)) {
            int skipped = blocks - blocksDone - ROUNDS;
            Table.measure(
                    "Empty tasks, in the last 900,000 of " + blocks / 10 + " million, µs a task",
                    "%.2f",
                    skipped,
                    ROUNDS,
                    () -> (double) loops.flood(BLOCK_TASKS) / 1e3 / BLOCK_TASKS);
            blocksDone = blocks;
        }
    }

    private static void reportGraph(String shape, IntToLongFunction run) throws Exception {
        for (int size : List.of(BLOCK_TASKS, 1000)) {
            Table.measure("A " + shape + " of " + size + ", µs a task", "%.1f", 1, ROUNDS, () -> {
                long start = System.nanoTime();
                long result = run.applyAsLong(size);
                if (result != size) {
                    throw new IllegalStateException("a " + shape + " of " + size + " counted " + result);
                }
                return (double) (System.nanoTime() - start) / 1e3 / size;
            });
        }
    }

    private long chain(int length) {
        Input<Integer> last = Input.of(0);
        for (int i = 1; i < length; i++) {
            last = tasks.increment(last);
        }
        return tasks.increment(last).join();
    }

    private long fanIn(int width) {
        List<Task<Integer>> ones =
                Stream.generate(() -> tasks.increment(0)).limit(width).toList();
        return tasks.sum(Input.all(ones)).join();
    }

    private void reportPool(int ranks) throws Exception {
        long start = System.nanoTime();
        runtime.resize(ranks);
        if (ranks > 2) {
            Table.print("Growing to " + ranks + " ranks, s", "%.1f", (double) (System.nanoTime() - start) / 1e9);
        }
        Loops<?> loops = new Loops<>(new OffloadSubject(runtime), ranks);
        loops.awaitWorkers();
        Table.measure(
                "Empty tasks a second on " + ranks + " ranks",
                "%,.0f",
                ranks / 2 + 2,
                ROUNDS,
                () -> BLOCK_TASKS * 1e9 / (double) loops.flood(BLOCK_TASKS));
        Table.measure(
                "Round trip on " + ranks + " ranks, µs",
                "%.1f",
                1,
                ROUNDS,
                () -> (double) loops.trips(5000) / 1e3 / 5000);
    }
}
