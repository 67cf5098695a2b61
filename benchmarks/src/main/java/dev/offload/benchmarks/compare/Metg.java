package dev.offload.benchmarks.compare;

import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;

/**
 * Task Bench's minimum effective task granularity. Granularity is wall time times cores over tasks, so it includes the
 * overhead, and efficiency is a task's compute over that. METG(50%) is the granularity at which efficiency is a half.
 */
final class Metg {
    static final double MOST_MICROS = 200_000;
    private static final double EFFICIENCY = 0.5;
    private static final double HOPELESS = 0.35;
    private static final double LEAST_MICROS = 0.01;

    private record Point(double compute, double granularity) {
        double efficiency() {
            return compute / granularity;
        }

        boolean isEfficient() {
            return efficiency() >= EFFICIENCY;
        }
    }

    private Metg() {}

    /**
     * Halves a task's compute until efficiency is hopeless, because the smallest efficient task may lie below a dip. If
     * none was efficient, doubles it until one is. Empty if efficiency does not cross a half within the limits.
     *
     * @param granularityOf runs tasks of the given compute, and returns their granularity, both in microseconds
     */
    static OptionalDouble search(double firstMicros, DoubleUnaryOperator granularityOf) {
        DoubleFunction<Point> probe = compute -> new Point(compute, granularityOf.applyAsDouble(compute));
        Point first = probe.apply(firstMicros);
        OptionalDouble found = OptionalDouble.empty();
        for (Point last = first; last.efficiency() >= HOPELESS && last.compute() / 2 >= LEAST_MICROS; ) {
            Point next = probe.apply(last.compute() / 2);
            if (last.isEfficient() && !next.isEfficient()) {
                found = OptionalDouble.of(between(last, next));
            }
            last = next;
        }
        for (Point last = first; found.isEmpty() && !last.isEfficient() && last.compute() * 2 <= MOST_MICROS; ) {
            Point next = probe.apply(last.compute() * 2);
            if (next.isEfficient()) {
                found = OptionalDouble.of(between(next, last));
            }
            last = next;
        }
        return found;
    }

    /** Linear, as in Task Bench, and never above a granularity that was seen to be efficient. */
    private static double between(Point efficient, Point inefficient) {
        double share = (efficient.efficiency() - EFFICIENCY) / (efficient.efficiency() - inefficient.efficiency());
        return efficient.granularity() - share * Math.max(0, efficient.granularity() - inefficient.granularity());
    }
}
