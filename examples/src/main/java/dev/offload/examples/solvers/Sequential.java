package dev.offload.examples.solvers;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** The same methods in plain Java, to check the gangs against. */
final class Sequential {
    private Sequential() {}

    static double[] jacobi(Poisson problem, int iterations) {
        double[] u = new double[problem.cells()];
        for (int i = 0; i < iterations; i++) {
            double[] last = u;
            u = field(problem, cell -> (neighbours(last, problem.side(), cell) + problem.source(cell)) / 4);
        }
        return u;
    }

    static double[] conjugateGradient(Poisson problem, int iterations) {
        double[] x = new double[problem.cells()];
        double[] r = field(problem, problem::source);
        double[] p = r.clone();
        for (int i = 0; i < iterations && dot(r, r) > 0; i++) {
            double[] q = field(problem, cell -> 4 * p[cell] - neighbours(p, problem.side(), cell));
            double before = dot(r, r);
            double alpha = before / dot(p, q);
            Arrays.setAll(x, cell -> x[cell] + alpha * p[cell]);
            Arrays.setAll(r, cell -> r[cell] - alpha * q[cell]);
            double beta = dot(r, r) / before;
            Arrays.setAll(p, cell -> r[cell] + beta * p[cell]);
        }
        return x;
    }

    /** The largest difference, over the largest expected value. */
    static double difference(double[] expected, List<double[]> strips) {
        double[] actual = strips.stream().flatMapToDouble(Arrays::stream).toArray();
        return IntStream.range(0, expected.length)
                        .mapToDouble(cell -> Math.abs(expected[cell] - actual[cell]))
                        .max()
                        .orElseThrow()
                / Arrays.stream(expected).map(Math::abs).max().orElseThrow();
    }

    private static double[] field(Poisson problem, IntToDoubleFunction value) {
        return IntStream.range(0, problem.cells()).mapToDouble(value).toArray();
    }

    private static double neighbours(double[] u, int side, int cell) {
        return (cell >= side ? u[cell - side] : 0)
                + (cell + side < u.length ? u[cell + side] : 0)
                + (cell % side > 0 ? u[cell - 1] : 0)
                + (cell % side + 1 < side ? u[cell + 1] : 0);
    }

    private static double dot(double[] a, double[] b) {
        return IntStream.range(0, a.length)
                .mapToDouble(cell -> a[cell] * b[cell])
                .sum();
    }
}
