package dev.offload.benchmarks;

import dev.offload.OffloadRuntime;
import dev.offload.benchmarks.loops.DataLoops;
import dev.offload.benchmarks.loops.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Shows what ten times the data costs a shuffle, in time and in the host's memory. */
public final class TenfoldBenchmark {
    private static final int ARRAYS = 64;
    private static final int MIB_EACH = 2;
    private static final int WARM_UP_ROUNDS = 3;
    private static final int ROUNDS = 7;

    private TenfoldBenchmark() {}

    public static void main(String[] args) throws Exception {
        try (OffloadRuntime runtime =
                OffloadRuntime.builder().ranks(Subject.WORKERS).start()) {
            DataLoops loops = new DataLoops(OffloadDataflows.unmarked(runtime));
            Table.printHeader();
            // Not by turns: a JVM keeps the memory that it once needed.
            double base = report(loops, ARRAYS, MIB_EACH);
            double larger = report(loops, ARRAYS, 10 * MIB_EACH);
            double more = report(loops, 10 * ARRAYS, MIB_EACH);
            System.out.printf(
                    "%nArrays ten times as large take %.1f times as long, and ten times as many %.1f.%n",
                    larger / base, more / base);
        }
    }

    /** Returns the median time. */
    private static double report(DataLoops loops, int arrays, int mibEach) throws Exception {
        int length = (mibEach << 20) / Double.BYTES;
        for (int i = 0; i < WARM_UP_ROUNDS; i++) {
            loops.shuffle(arrays, length);
        }
        double[] seconds = new double[ROUNDS];
        double[] memory = new double[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
            seconds[i] = (double) loops.shuffle(arrays, length) / 1e9;
            memory[i] = anonymousMib();
        }
        Table.print("Shuffle of " + arrays + " arrays of " + mibEach + " MiB, s", "%.3f", seconds);
        Table.print("The host's anonymous memory after it, MiB", "%.0f", memory);
        return Arrays.stream(seconds).sorted().toArray()[ROUNDS / 2];
    }

    private static double anonymousMib() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("RssAnon:"))
                .mapToDouble(line -> Double.parseDouble(line.replaceAll("\\D", "")) / 1024)
                .findFirst()
                .orElseThrow();
    }
}
