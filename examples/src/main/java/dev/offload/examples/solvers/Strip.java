package dev.offload.examples.solvers;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * One process's rows of a square grid whose border is 0. This is ordinary Open MPI code, which knows nothing of gangs.
 */
public final class Strip {
    private static final int HALO_TAG = 1;

    private final Intracomm comm;
    private final int side;
    private final int firstCell;
    private final int cells;
    private final int above;
    private final int below;
    private final DoubleBuffer edge;
    private final DoubleBuffer haloAbove;
    private final DoubleBuffer haloBelow;

    /** The rows are dealt out as {@code Distribution.block(side)} deals them. */
    public Strip(Intracomm comm, int side) throws MPIException {
        int me = comm.getRank();
        int size = comm.getSize();
        if (side < size) {
            throw new IllegalArgumentException("a grid of " + side + " rows is too small for " + size + " processes");
        }
        this.comm = comm;
        this.side = side;
        firstCell = (side / size * me + Math.min(me, side % size)) * side;
        cells = (side / size + (me < side % size ? 1 : 0)) * side;
        above = me > 0 ? me - 1 : MPI.PROC_NULL;
        below = me < size - 1 ? me + 1 : MPI.PROC_NULL;
        edge = MPI.newDoubleBuffer(side);
        haloAbove = MPI.newDoubleBuffer(side);
        haloBelow = MPI.newDoubleBuffer(side);
    }

    /** A value for each of this strip's cells. */
    public double[] zeros() {
        return new double[cells];
    }

    /** This strip's part of a problem's right-hand side. */
    public double[] sourceOf(Poisson problem) {
        double[] source = zeros();
        Arrays.setAll(source, cell -> problem.source(firstCell + cell));
        return source;
    }

    /** Sets each cell of {@code sums} to the sum of its four neighbours in {@code values}. */
    public void sumNeighbours(double[] values, double[] sums) throws MPIException {
        comm.sendRecv(
                edge.put(0, values, 0, side),
                side,
                MPI.DOUBLE,
                above,
                HALO_TAG,
                haloBelow,
                side,
                MPI.DOUBLE,
                below,
                HALO_TAG);
        comm.sendRecv(
                edge.put(0, values, cells - side, side),
                side,
                MPI.DOUBLE,
                below,
                HALO_TAG,
                haloAbove,
                side,
                MPI.DOUBLE,
                above,
                HALO_TAG);
        for (int row = 0; row < cells; row += side) {
            for (int column = 0, cell = row; column < side; column++, cell++) {
                sums[cell] = (row > 0 ? values[cell - side] : haloAbove.get(column))
                        + (row + side < cells ? values[cell + side] : haloBelow.get(column))
                        + (column > 0 ? values[cell - 1] : 0)
                        + (column + 1 < side ? values[cell + 1] : 0);
            }
        }
    }

    /** Over the whole grid. */
    public double dot(double[] a, double[] b) throws MPIException {
        double[] sum = {0};
        for (int cell = 0; cell < cells; cell++) {
            sum[0] += a[cell] * b[cell];
        }
        comm.allReduce(sum, 1, MPI.DOUBLE, MPI.SUM);
        return sum[0];
    }
}
