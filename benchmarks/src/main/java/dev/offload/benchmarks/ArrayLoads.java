package dev.offload.benchmarks;

import dev.offload.Offload;
import dev.offload.benchmarks.loops.Work;
import java.util.List;

/** The dataflows' tasks, without marks. */
final class ArrayLoads {
    private ArrayLoads() {}

    @Offload
    static double[] filled(int length, double mark) {
        return Work.filled(length, mark);
    }

    @Offload
    static double[] plusOne(double[] values) {
        return Work.plusOne(values);
    }

    @Offload
    static double sum(List<double[]> arrays) {
        return arrays.stream().mapToDouble(Work::sum).sum();
    }

    @Offload
    static double element(double[] values, int index) {
        return values[index];
    }
}
