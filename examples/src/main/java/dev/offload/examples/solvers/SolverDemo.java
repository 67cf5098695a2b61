package dev.offload.examples.solvers;

import dev.offload.OffloadRuntime;
import java.util.List;
import java.util.Locale;

/** Solves one problem with gangs of 2, 4, 3 and 1 members in turn, and checks it. Needs 4 ranks, and mpiexec. */
public final class SolverDemo {
    /** The side is no multiple of any of the sizes. */
    private static final Poisson PROBLEM = new Poisson(101, 0.3);

    private static final Course COURSE = new Course(120, List.of(2, 4, 3, 1));
    /** Conjugate gradients add in another order at each size. Jacobi's result is the same to the bit. */
    static final double ROUNDING = 1e-9;

    private SolverDemo() {}

    public static void main(String[] args) {
        if (args.length != 1 || !List.of("jacobi", "cg").contains(args[0])) {
            System.err.println("usage: SolverDemo jacobi|cg");
            System.exit(2);
        }
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            if (args[0].equals("jacobi")) {
                check(
                        Sequential.jacobi(PROBLEM, COURSE.iterations()),
                        JacobiTasks.on(runtime).solve(PROBLEM, COURSE).join(),
                        0);
            } else {
                check(
                        Sequential.conjugateGradient(PROBLEM, COURSE.iterations()),
                        ConjugateGradientTasks.on(runtime)
                                .solve(PROBLEM, COURSE)
                                .join(),
                        ROUNDING);
            }
        }
    }

    static void check(double[] expected, List<double[]> strips, double tolerance) {
        double difference = Sequential.difference(expected, strips);
        if (!(difference <= tolerance)) {
            throw new IllegalStateException("the result differs from the sequential solve by " + difference);
        }
        System.out.printf(Locale.ROOT, "matches the sequential solve, to %.1e%n", difference);
    }
}
