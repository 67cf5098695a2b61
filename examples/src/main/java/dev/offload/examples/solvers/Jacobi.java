package dev.offload.examples.solvers;

import dev.offload.Distribution;
import dev.offload.Gang;
import dev.offload.GangMember;
import dev.offload.Offload;
import dev.offload.TaskContext;
import mpi.Intracomm;
import mpi.MPIException;

/** Jacobi's iteration. Four lines make it malleable and fault tolerant: those that use {@code gang}, its steering aside. */
public final class Jacobi {
    private Jacobi() {}

    /** Returns this member's rows of the solution. */
    @Offload
    @Gang(value = 2, min = 1, max = 64)
    public static double[] solve(TaskContext context, Poisson problem, Course course) throws MPIException {
        Strip strip = new Strip(context.require(Intracomm.class), problem.side());
        double[] source = strip.sourceOf(problem);
        double[] sums = strip.zeros();

        GangMember gang = context.gang();
        double[] u = gang.register("u", strip.zeros(), Distribution.block(problem.side()), problem.cells());
        for (int i = gang.firstIteration(); i < course.iterations(); i++) {
            course.steer(gang, i);
            gang.beginIteration(i);
            sweep(strip, u, source, sums);
        }
        return u;
    }

    public static void sweep(Strip strip, double[] u, double[] source, double[] sums) throws MPIException {
        strip.sumNeighbours(u, sums);
        for (int cell = 0; cell < u.length; cell++) {
            u[cell] = (sums[cell] + source[cell]) / 4;
        }
    }
}
