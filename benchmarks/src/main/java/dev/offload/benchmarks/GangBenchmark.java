package dev.offload.benchmarks;

import dev.offload.GangSize;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A gang's solver beside the same code under plain mpiexec, and what a loss and a resize cost. */
public final class GangBenchmark {
    private static final int PAIRS = 11;
    private static final int SOLVER_PAIRS = 61;

    private GangBenchmark() {}

    public static void main(String[] args) throws IOException {
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(2).start()) {
            GangLoadsTasks tasks = GangLoadsTasks.on(runtime);
            Table.printHeader();

            reportSolver(tasks);

            Pairs resizes = Pairs.measure(1, PAIRS, () -> resizeMillis(tasks, 1, 2), () -> resizeMillis(tasks, 2, 1));
            resizes.printBaseline("A gang grows from 1 to 2, ms", "%.0f");
            resizes.printSubject("It shrinks from 2 to 1, ms", "%.0f");

            Pairs others = Pairs.measure(1, PAIRS, () -> recoveryMillis(tasks), () -> growthMillis(runtime));
            others.printBaseline("SIGKILL of a member to the end of the next iteration, ms", "%.0f");
            others.printSubject("The pool grows by a rank, ms", "%.0f");
        }
    }

    private static void reportSolver(GangLoadsTasks tasks) throws IOException {
        try (PlainSolver plain = new PlainSolver()) {
            Pairs solves = Pairs.measure(
                    5, SOLVER_PAIRS, plain::seconds, () -> tasks.solve().join().get(0));
            solves.printBaseline(GangLoads.SWEEPS + " Jacobi sweeps under plain mpiexec, s", "%.3f");
            solves.printSubject("The same in a gang, s", "%.3f");
            solves.printSlowdown("The gang is slower by, %");
        }
    }

    private static double resizeMillis(GangLoadsTasks tasks, int from, int to) {
        return tasks.with(TaskOptions.none().withGang(GangSize.between(1, from, 2)))
                        .resize(to)
                        .join()
                        .get(0)
                / 1e6;
    }

    private static double growthMillis(OffloadRuntime runtime) {
        long start = System.nanoTime();
        runtime.resize(3);
        double millis = (double) (System.nanoTime() - start) / 1e6;
        runtime.resize(2);
        return millis;
    }

    private static double recoveryMillis(GangLoadsTasks tasks) {
        try {
            Path victim = Files.createTempFile("offload-victim-", "");
            Task<List<Long>> solve = tasks.outlive(victim.toString());
            while (!Files.readString(victim).endsWith("\n") && !solve.isDone()) {
                LockSupport.parkNanos(1_000_000);
            }
            ProcessHandle member = ProcessHandle.of(
                            Long.parseLong(Files.readString(victim).strip()))
                    .orElseThrow();
            Files.delete(victim);
            long killedAt = System.nanoTime();
            member.destroyForcibly();
            return (double) (Collections.max(solve.join()) - killedAt) / 1e6;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
