package dev.offload.benchmarks;

import dev.offload.Input;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.benchmarks.loops.Dataflows;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The dataflows on Offload, with tasks in either of two styles. Their stubs are alike, so they share the graphs. */
record OffloadDataflows(
        BiFunction<Integer, Double, Task<double[]>> filled,
        Function<Input<double[]>, Task<double[]>> plusOne,
        Function<Input<List<double[]>>, Task<Double>> sum,
        BiFunction<Input<double[]>, Input<Integer>, Task<Double>> element)
        implements Dataflows {

    /** With plain arrays, of which each task gets its own copy. */
    static OffloadDataflows unmarked(OffloadRuntime runtime) {
        ArrayLoadsTasks tasks = ArrayLoadsTasks.on(runtime);
        return new OffloadDataflows(tasks::filled, tasks::plusOne, tasks::sum, tasks::element);
    }

    /** With {@code @In} and buffers. */
    static OffloadDataflows marked(OffloadRuntime runtime) {
        BufferLoadsTasks tasks = BufferLoadsTasks.on(runtime);
        return new OffloadDataflows(tasks::filled, tasks::plusOne, tasks::sum, tasks::element);
    }

    @Override
    public double chain(int tasks, int length, double mark) {
        Task<double[]> last = filled.apply(length, mark);
        for (int i = 1; i < tasks; i++) {
            last = plusOne.apply(last);
        }
        return sum.apply(Input.all(List.of(last))).join();
    }

    @Override
    public List<Double> shuffle(int tasks, int length, double mark) {
        List<Task<double[]>> arrays = IntStream.range(0, tasks)
                .mapToObj(i -> filled.apply(length, mark + i))
                .toList();
        return joinAll(IntStream.range(0, SUMS)
                .mapToObj(first -> IntStream.iterate(first, i -> i < tasks, i -> i + SUMS)
                        .mapToObj(arrays::get)
                        .toList())
                .map(group -> sum.apply(Input.all(group)))
                .toList());
    }

    @Override
    public List<Double> broadcast(int readers, int length, double mark) {
        Task<double[]> shared = filled.apply(length, mark);
        return joinAll(IntStream.range(0, readers)
                .mapToObj(i -> element.apply(shared, Input.of(i * (length / readers))))
                .toList());
    }

    private static List<Double> joinAll(List<Task<Double>> tasks) {
        return tasks.stream().map(Task::join).toList();
    }
}
