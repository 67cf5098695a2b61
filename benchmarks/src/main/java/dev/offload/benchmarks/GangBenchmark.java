package dev.offload.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.GangSize;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskOptions;
import java.io.File;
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

    private GangBenchmark() {}

    public static void main(String[] args) {
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(2).start()) {
            GangLoadsTasks tasks = GangLoadsTasks.on(runtime);
            Pairs.printHeader(PAIRS);

            Pairs solves = Pairs.measure(
                    1,
                    PAIRS,
                    GangBenchmark::plainSeconds,
                    () -> tasks.solve().join().get(0));
            solves.printBaseline("1,000 Jacobi sweeps under plain mpiexec, s", "%.3f");
            solves.printSubject("The same in a gang, s", "%.3f");
            solves.printComparison("The gang is slower by, %", "%.1f", (plain, gang) -> 100 * (gang / plain - 1));

            Pairs resizes = Pairs.measure(1, PAIRS, () -> resizeMillis(tasks, 1, 2), () -> resizeMillis(tasks, 2, 1));
            resizes.printBaseline("A gang grows from 1 to 2, ms", "%.0f");
            resizes.printSubject("It shrinks from 2 to 1, ms", "%.0f");

            Pairs others = Pairs.measure(1, PAIRS, () -> recoveryMillis(tasks), () -> growthMillis(runtime));
            others.printBaseline("SIGKILL of a member to the end of the next iteration, ms", "%.0f");
            others.printSubject("The pool grows by a rank, ms", "%.0f");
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

    /** With the flags that decide how a rank's JVM compiles and collects, and without this run's own MPI job. */
    private static double plainSeconds() {
        String libraries = System.getProperty("java.library.path");
        ProcessBuilder plain = new ProcessBuilder(
                Path.of(libraries.split(File.pathSeparator, -1)[0])
                        .resolveSibling("bin/mpiexec")
                        .toString(),
                "--allow-run-as-root",
                "--timeout",
                "120",
                "--mca",
                "btl",
                "self,sm",
                "-n",
                "2",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:ActiveProcessorCount=1",
                "-XX:+UseCountedLoopSafepoints",
                "-XX:LoopStripMiningIter=1000",
                "-Djava.library.path=" + libraries,
                "-cp",
                System.getProperty("java.class.path"),
                GangLoads.class.getName());
        plain.environment().keySet().removeIf(name -> name.matches("(OMPI|PMIX|PRTE)_.*"));
        try {
            Process process =
                    plain.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            return Double.parseDouble(new String(process.getInputStream().readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
