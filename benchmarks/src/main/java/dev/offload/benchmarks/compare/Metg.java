package dev.offload.benchmarks.compare;

import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;

/**
 * Task Bench's minimum effective task granularity. Granularity is wall time times cores over tasks, so it includes the
 * overhead, and efficiency is a task's compute over that. METG(50%) is the granularity at which efficiency is a half.
 */
final class Metg {
    static final double LEAST_MICROS = 0.01;
    static final double MOST_MICROS = 200_000;
    private static final double EFFICIENCY = 0.5;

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
     * Halves or doubles a task's compute until the efficiency crosses a half. Empty if it does not, within the limits.
     *
     * @param granularityOf runs tasks of the given compute, and returns their granularity, both in microseconds
     */
    static OptionalDouble search(double firstMicros, DoubleUnaryOperator granularityOf) {
        Point last = new Point(firstMicros, granularityOf.applyAsDouble(firstMicros));
        double factor = last.isEfficient() ? 0.5 : 2;
        for (double compute = firstMicros * factor;
                compute >= LEAST_MICROS && compute <= MOST_MICROS;
                compute *= factor) {
            Point next = new Point(compute, granularityOf.applyAsDouble(compute));
            if (next.isEfficient() != last.isEfficient()) {
                return OptionalDouble.of(last.isEfficient() ? between(last, next) : between(next, last));
            }
            last = next;
        }
        return OptionalDouble.empty();
    }

    /** Linear, as in Task Bench, and never above a granularity that was seen to be efficient. */
    private static double between(Point efficient, Point inefficient) {
        double share = (efficient.efficiency() - EFFICIENCY) / (efficient.efficiency() - inefficient.efficiency());
        return efficient.granularity() - share * Math.max(0, efficient.granularity() - inefficient.granularity());
    }
}
