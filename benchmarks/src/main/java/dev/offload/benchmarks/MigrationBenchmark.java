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
import java.util.function.Supplier;

/** Compares the migration of 256 MiB between two ranks with a bare copy of them in one rank. */
public final class MigrationBenchmark {
    private static final int BYTES = 256 << 20;
    private static final int LENGTH = BYTES / Double.BYTES;
    private static final int PAIRS = 11;

    private final OffloadRuntime runtime;

    private MigrationBenchmark(OffloadRuntime runtime) {
        this.runtime = runtime;
    }

    public static void main(String[] args) throws Exception {
        // A checkpoint would save the migration its first copy.
        try (OffloadRuntime runtime = OffloadRuntime.builder()
                .ranks(2)
                .checkpointInterval(Duration.ofHours(1))
                .start()) {
            MigrationBenchmark benchmark = new MigrationBenchmark(runtime);
            MigrationBenchmarkTasks tasks = MigrationBenchmarkTasks.on(runtime);
            Table.printHeader();
            benchmark.report("on the heap", tasks::copyOnHeap, tasks::writeOnHeap);
            benchmark.report("in device memory", tasks::copyToDevice, tasks::writeOnDevice);
            Table.measure(
                    "Out of the device and into new memory on it, in one rank, GB/s",
                    "%.2f",
                    3,
                    PAIRS,
                    () -> BYTES / (double) tasks.copyOutAndIn().join());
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

    /** Returns nanoseconds. */
    @Offload
    static long copyOnHeap(TaskContext context) {
        double[][] arrays = arraysOf(context);
        long start = System.nanoTime();
        System.arraycopy(arrays[0], 0, arrays[1], 0, LENGTH);
        return System.nanoTime() - start;
    }

    /** One copy into the device, between arrays whose pages are in use already. Returns nanoseconds. */
    @Offload(device = DeviceKind.ANY)
    static long copyToDevice(TaskContext context) {
        double[] source = arraysOf(context)[0];
        DeviceArray<double[]> target = context.device().upload(source);
        context.device().synchronize();
        long start = System.nanoTime();
        target.write(source);
        context.device().synchronize();
        return System.nanoTime() - start;
    }

    /** Out of the device and into a new array on it, as a task would write it. Returns nanoseconds. */
    @Offload(device = DeviceKind.ANY)
    static long copyOutAndIn(TaskContext context) {
        DeviceArray<double[]> source = context.device().upload(arraysOf(context)[0]);
        context.device().synchronize();
        long start = System.nanoTime();
        var unused = context.device().upload(source.read());
        context.device().synchronize();
        return System.nanoTime() - start;
    }

    private static double[][] arraysOf(TaskContext context) {
        return context.local(MigrationBenchmark.class, () -> new double[2][LENGTH]);
    }

    private void report(String place, Supplier<Task<Long>> copy, Function<Resident<double[]>, Task<Integer>> write) {
        try (Resident<double[]> resident = runtime.resident(new double[LENGTH])) {
            Pairs pairs = Pairs.measure(
                    3, PAIRS, () -> BYTES / (double) copy.get().join(), () -> migrationRate(resident, write));
            pairs.printBaseline("Bare copy of 256 MiB " + place + ", GB/s", "%.2f");
            pairs.printSubject("Migration of 256 MiB " + place + ", GB/s", "%.2f");
            pairs.printComparison("The second as a share of the first", "%.2f", (copied, moved) -> moved / copied);
        }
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
