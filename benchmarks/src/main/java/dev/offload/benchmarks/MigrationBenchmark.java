package dev.offload.benchmarks;

import dev.offload.DeviceKind;
import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.Task;
import dev.offload.TaskContext;
import dev.offload.device.DeviceArray;
import java.time.Duration;
import java.util.function.Function;

/** Compares the migration of 256 MiB between two ranks with sending as much to a rank as an argument. */
public final class MigrationBenchmark {
    private static final int BYTES = 256 << 20;
    private static final int PAIRS = 11;

    private final OffloadRuntime runtime;
    private final double[] large = new double[BYTES / Double.BYTES];

    private MigrationBenchmark(OffloadRuntime runtime) {
        this.runtime = runtime;
    }

    public static void main(String[] args) {
        // A checkpoint would give the host a copy, and save the migration half its way.
        try (OffloadRuntime runtime = OffloadRuntime.builder()
                .ranks(2)
                .checkpointInterval(Duration.ofHours(1))
                .start()) {
            MigrationBenchmark benchmark = new MigrationBenchmark(runtime);
            MigrationBenchmarkTasks tasks = MigrationBenchmarkTasks.on(runtime);
            Table.printHeader();
            benchmark.report("on the heap", tasks::writeOnHeap);
            benchmark.report("in device memory", tasks::writeOnDevice);
            System.out.printf(
                    "%nThe device is %s.%n",
                    KernelBenchmarkTasks.on(runtime).describeDevice().join());
        }
    }

    /** Makes a version that this rank alone has. */
    @Offload
    static int writeOnHeap(TaskContext context, @InOut double[] values) {
        values[0]++;
        return context.rank();
    }

    /** The same: the mark is enough. */
    @Offload(device = DeviceKind.ANY)
    static int writeOnDevice(TaskContext context, @InOut DeviceArray<double[]> values) {
        return context.rank();
    }

    private void report(String place, Function<Resident<double[]>, Task<Integer>> write) {
        try (Resident<double[]> resident = runtime.resident(large)) {
            Pairs pairs = Pairs.measure(3, PAIRS, this::argumentRate, () -> migrationRate(resident, write));
            pairs.printBaseline("256 MiB argument, GB/s", "%.2f");
            pairs.printSubject("Migration of 256 MiB " + place + ", GB/s", "%.2f");
            pairs.printComparison("The second as a share of the first", "%.2f", (sent, moved) -> moved / sent);
        }
    }

    private double argumentRate() {
        double mark = ++large[large.length - 1];
        long start = System.nanoTime();
        double echoed = LoadsTasks.on(runtime).last(large).join();
        double rate = BYTES / (double) (System.nanoTime() - start);
        if (echoed != mark) {
            throw new IllegalStateException("the rank saw " + echoed + ", not " + mark);
        }
        return rate;
    }

    /** Timed until a task has had the data on the other rank. */
    private double migrationRate(Resident<double[]> resident, Function<Resident<double[]>, Task<Integer>> write) {
        int from = write.apply(resident).join();
        long start = System.nanoTime();
        runtime.migrate(from, 1 - from);
        int to = write.apply(resident).join();
        double rate = BYTES / (double) (System.nanoTime() - start);
        if (to == from) {
            throw new IllegalStateException("the resident is still on rank " + from);
        }
        return rate;
    }
}
