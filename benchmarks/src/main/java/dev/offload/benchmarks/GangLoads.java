package dev.offload.benchmarks;

import dev.offload.Distribution;
import dev.offload.Gang;
import dev.offload.GangMember;
import dev.offload.Offload;
import dev.offload.TaskContext;
import dev.offload.examples.solvers.Jacobi;
import dev.offload.examples.solvers.Poisson;
import dev.offload.examples.solvers.Strip;
import java.io.IOException;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntConsumer;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The gang tasks that {@link GangBenchmark} times. Times are of the node's monotonic clock, which all processes share. */
public final class GangLoads {
    /** Its state is 8 MiB. */
    private static final Poisson PROBLEM = new Poisson(1024, 0.3);

    private static final int WARM_UP_SWEEPS = 10;
    static final int SWEEPS = 100;

    private GangLoads() {}

    /** The same solver under plain mpiexec, once for each byte of its input. */
    public static void main(String[] args) throws MPIException, IOException, InterruptedException {
        MPI.Init(args);
        while (awaitTurn()) {
            Strip strip = new Strip(MPI.COMM_WORLD, PROBLEM.side());
            double seconds = timeSweeps(strip, strip.zeros(), iteration -> {});
            if (MPI.COMM_WORLD.getRank() == 0) {
                System.out.println(seconds);
            }
        }
        MPI.Finalize();
    }

    /** A blocking broadcast would spin, and take a core from the gang. */
    private static boolean awaitTurn() throws MPIException, IOException, InterruptedException {
        IntBuffer input = MPI.newIntBuffer(1).put(0, MPI.COMM_WORLD.getRank() == 0 ? System.in.read() : 0);
        Request broadcast = MPI.COMM_WORLD.iBcast(input, 1, MPI.INT, 0);
        while (!broadcast.test()) {
            Thread.sleep(20);
        }
        return input.get(0) >= 0;
    }

    @Offload
    @Gang(2)
    static double solve(TaskContext context) throws MPIException {
        Strip strip = new Strip(context.require(Intracomm.class), PROBLEM.side());
        return timeSweeps(strip, register(context, strip), context.gang()::beginIteration);
    }

    /** The first attempt takes a checkpoint, names a member in a file, and iterates on. The next says when it had made an iteration. */
    @Offload
    @Gang(2)
    static long outlive(TaskContext context, String victimFile) throws MPIException, IOException {
        GangMember gang = context.gang();
        Strip strip = new Strip(context.require(Intracomm.class), PROBLEM.side());
        double[] u = register(context, strip);
        double[] source = strip.sourceOf(PROBLEM);
        double[] sums = strip.zeros();
        if (context.attempt() == 1) {
            gang.requestCheckpoint();
        }
        for (int i = gang.firstIteration(); ; i++) {
            gang.beginIteration(i);
            Jacobi.sweep(strip, u, source, sums);
            if (context.attempt() > 1) {
                return System.nanoTime();
            }
            if (i == 0 && gang.index() == 1) {
                Files.writeString(Path.of(victimFile), ProcessHandle.current().pid() + "\n");
            }
        }
    }

    /** Returns the time from the last iteration at the first size to the end of the first at the next. */
    @Offload
    @Gang(value = 1, max = 2, inhibitor = "1h")
    static long resize(TaskContext context, int size) throws MPIException {
        GangMember gang = context.gang();
        Strip strip = new Strip(context.require(Intracomm.class), PROBLEM.side());
        double[] u = register(context, strip);
        double[] source = strip.sourceOf(PROBLEM);
        long[] askedAt = gang.register("asked at", new long[] {System.nanoTime()}, Distribution.replicated(), 1);
        gang.requestSize(size);
        gang.beginIteration(0);
        Jacobi.sweep(strip, u, source, strip.zeros());
        return System.nanoTime() - askedAt[0];
    }

    private static double[] register(TaskContext context, Strip strip) {
        return context.gang().register("u", strip.zeros(), Distribution.block(PROBLEM.side()), PROBLEM.cells());
    }

    private static double timeSweeps(Strip strip, double[] u, IntConsumer atTop) throws MPIException {
        double[] source = strip.sourceOf(PROBLEM);
        double[] sums = strip.zeros();
        long start = 0;
        for (int i = 0; i < WARM_UP_SWEEPS + SWEEPS; i++) {
            start = i == WARM_UP_SWEEPS ? System.nanoTime() : start;
            atTop.accept(i);
            Jacobi.sweep(strip, u, source, sums);
        }
        return (double) (System.nanoTime() - start) / 1e9;
    }
}
