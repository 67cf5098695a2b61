package dev.offload.examples.solvers;

import dev.offload.Distribution;
import dev.offload.Gang;
import dev.offload.GangMember;
import dev.offload.Offload;
import dev.offload.TaskContext;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPIException;

/** The conjugate gradient method, as a malleable gang. Its state is three vectors. */
public final class ConjugateGradient {
    private static final double TOLERANCE = 1e-24;

    private ConjugateGradient() {}

    /** Returns this member's rows of the solution. */
    @Offload
    @Gang(value = 2, min = 1, max = 64)
    public static double[] solve(TaskContext context, Poisson problem, Course course) throws MPIException {
        Strip strip = new Strip(context.require(Intracomm.class), problem.side());
        double[] product = strip.zeros();

        GangMember gang = context.gang();
        Distribution rows = Distribution.block(problem.side());
        double[] x = gang.register("x", strip.zeros(), rows, problem.cells());
        double[] residual = gang.register("residual", strip.sourceOf(problem), rows, problem.cells());
        double[] direction = gang.register("direction", strip.sourceOf(problem), rows, problem.cells());

        double norm = strip.dot(residual, residual);
        for (int i = gang.firstIteration(); i < course.iterations() && norm > TOLERANCE; i++) {
            course.steer(gang, i);
            gang.beginIteration(i);
            strip.sumNeighbours(direction, product);
            Arrays.setAll(product, cell -> 4 * direction[cell] - product[cell]);
            double step = norm / strip.dot(direction, product);
            Arrays.setAll(x, cell -> x[cell] + step * direction[cell]);
            Arrays.setAll(residual, cell -> residual[cell] - step * product[cell]);
            double nextNorm = strip.dot(residual, residual);
            double turn = nextNorm / norm;
            Arrays.setAll(direction, cell -> residual[cell] + turn * direction[cell]);
            norm = nextNorm;
        }
        return x;
    }
}
