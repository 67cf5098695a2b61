package dev.offload.benchmarks;

import dev.offload.DeviceKind;
import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import dev.offload.TaskContext;
import dev.offload.device.DeviceArray;
import dev.offload.device.KernelSource;
import dev.offload.device.Range;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares a loop of 10 ms kernels that runs beside its device with the same loop on the host, one task a kernel. */
public final class KernelBenchmark {
    private static final KernelSource KERNELS = KernelSource.resource(KernelBenchmark.class, "churn.cu", "churn.cl");
    private static final double KERNEL_MILLIS = 10;
    private static final int CELLS = 1 << 16;
    private static final int LAUNCHES = 40;
    private static final int WARM_UP_TASKS = 50_000;
    private static final int PAIRS = 21;

    private final KernelBenchmarkTasks tasks;
    private final Resident<int[]> directCells;
    private final Resident<int[]> offloadedCells;
    private int rounds = 1;

    private KernelBenchmark(OffloadRuntime runtime) {
        tasks = KernelBenchmarkTasks.on(runtime);
        calibrate(runtime);
        directCells = runtime.resident(IntStream.range(0, CELLS).toArray());
        offloadedCells = runtime.resident(IntStream.range(0, CELLS).toArray());
    }

    public static void main(String[] args) {
        try (OffloadRuntime runtime = OffloadRuntime.builder().ranks(1).start()) {
            KernelBenchmark benchmark = new KernelBenchmark(runtime);
            Pairs pairs = Pairs.measure(10, PAIRS, benchmark::directMillis, benchmark::offloadedMillis);
            if (!Arrays.equals(benchmark.directCells.read(), benchmark.offloadedCells.read())) {
                throw new IllegalStateException("the two loops gave different results");
            }
            System.out.printf("On %s:%n%n", benchmark.tasks.describeDevice().join());
            Table.printHeader();
            pairs.printBaseline("A kernel called directly, ms", "%.2f");
            pairs.printSubject("A kernel as a task, ms", "%.2f");
            pairs.printSlowdown("Slower by, %");
        }
    }

    @Offload(device = DeviceKind.ANY)
    static String describeDevice(TaskContext context) {
        return context.device().name() + " (" + context.device().kind() + ")";
    }

    @Offload(device = DeviceKind.ANY)
    static void churn(TaskContext context, @InOut DeviceArray<int[]> cells, int rounds) {
        context.device().kernel(KERNELS, "churn").launch(Range.of(CELLS), cells, CELLS, rounds);
    }

    /** Times itself, so nothing of the runtime is counted. It waits only at the end, so the device is never idle. */
    @Offload(device = DeviceKind.ANY)
    static double millisOfALaunch(TaskContext context, @InOut DeviceArray<int[]> cells, int rounds, int launches) {
        context.device().synchronize();
        long start = System.nanoTime();
        for (int i = 0; i < launches; i++) {
            churn(context, cells, rounds);
        }
        context.device().synchronize();
        return (double) (System.nanoTime() - start) / 1e6 / launches;
    }

    /** Also warms the JVMs up with short kernels, for which the long ones would need a minute. */
    private void calibrate(OffloadRuntime runtime) {
        try (Resident<int[]> cells = runtime.resident(new int[CELLS])) {
            churnInTasks(cells, WARM_UP_TASKS);
            for (int i = 0; i < 12; i++) {
                double millis = tasks.millisOfALaunch(cells, rounds, 10).join();
                rounds = (int) Math.ceil(rounds * KERNEL_MILLIS / millis);
            }
        }
    }

    private double directMillis() {
        return tasks.millisOfALaunch(directCells, rounds, LAUNCHES).join();
    }

    private double offloadedMillis() {
        long start = System.nanoTime();
        churnInTasks(offloadedCells, LAUNCHES);
        return (double) (System.nanoTime() - start) / 1e6 / LAUNCHES;
    }

    /** The last task fails if any does. */
    private void churnInTasks(Resident<int[]> cells, int count) {
        Stream.generate(() -> tasks.churn(cells, rounds))
                .limit(count)
                .toList()
                .get(count - 1)
                .join();
    }
}
