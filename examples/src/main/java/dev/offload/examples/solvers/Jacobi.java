package dev.offload.examples.solvers;

import dev.offload.ArrayPair;
import dev.offload.Distribution;
import dev.offload.Gang;
import dev.offload.GangMember;
import dev.offload.Offload;
import dev.offload.TaskContext;
import mpi.Intracomm;
import mpi.MPIException;

/** Jacobi's iteration. The lines that use {@code gang}, its steering aside, make it malleable and fault tolerant. */
public final class Jacobi {
    private Jacobi() {}

    /** Returns this member's rows of the solution. */
    @Offload
    @Gang(value = 2, min = 1, max = 64)
    public static double[] solve(TaskContext context, Poisson problem, Course course) throws MPIException {
        Strip strip = new Strip(context.require(Intracomm.class), problem.side());
        double[] source = strip.sourceOf(problem);

        GangMember gang = context.gang();
        ArrayPair<double[]> u = gang.registerPair(
                "u", strip.zeros(), strip.zeros(), Distribution.block(problem.side()), problem.cells());
        for (int i = gang.firstIteration(); i < course.iterations(); i++) {
            course.steer(gang, i);
            gang.beginIteration(i);
            strip.sumNeighbours(u.current(), u.next());
            average(u.next(), source, u.next());
            u.swap();
        }
        return u.current();
    }

    /** One step in place. */
    public static void sweep(Strip strip, double[] u, double[] source, double[] sums) throws MPIException {
        strip.sumNeighbours(u, sums);
        average(sums, source, u);
    }

    private static void average(double[] sums, double[] source, double[] result) {
        for (int cell = 0; cell < result.length; cell++) {
            result[cell] = (sums[cell] + source[cell]) / 4;
        }
    }
}
