package dev.offload.examples.solvers;

import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Two levels: each shot is a task, which has a gang solve it. Needs 2 ranks or more, and mpiexec. */
public final class Shots {
    private static final int SHOTS = 6;
    private static final int SIDE = 48;
    private static final Course COURSE = new Course(60, List.of(2));

    private Shots() {}

    /** While it waits, its rank can seat a member of its own gang, or of another shot's. */
    @Offload
    static double[] recordShot(TaskContext context, Poisson shot) {
        List<double[]> strips =
                ConjugateGradientTasks.on(context).solve(shot, COURSE).join();
        return Arrays.copyOf(strips.get(0), shot.side());
    }

    public static void main(String[] args) {
        List<Poisson> shots = IntStream.rangeClosed(1, SHOTS)
                .mapToObj(i -> new Poisson(SIDE, i / (SHOTS + 1.0)))
                .toList();
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            List<Task<double[]>> surfaces =
                    shots.stream().map(ShotsTasks.on(runtime)::recordShot).toList();
            for (int i = 0; i < SHOTS; i++) {
                double[] expected =
                        Arrays.copyOf(Sequential.conjugateGradient(shots.get(i), COURSE.iterations()), SIDE);
                SolverDemo.check(expected, List.of(surfaces.get(i).join()), SolverDemo.ROUNDING);
            }
        }
    }
}
