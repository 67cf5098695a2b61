package dev.offload.benchmarks.loops;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The bodies of the tasks, the same in every JVM system. */
public final class Work {
    private Work() {}

    public static double last(double[] values) {
        return values[values.length - 1];
    }

    public static double[] filled(int length, double mark) {
        double[] values = new double[length];
        Arrays.fill(values, mark);
        return values;
    }

    public static double[] plusOne(double[] values) {
        double[] next = new double[values.length];
        for (int i = 0; i < values.length; i++) {
            next[i] = values[i] + 1;
        }
        return next;
    }

    public static double sum(double[] values) {
        double sum = 0;
        for (double value : values) {
            sum += value;
        }
        return sum;
    }

    /** Computes for a time in proportion to {@code iterations}, and returns its depth in the graph. */
    public static long cell(long iterations, long left, long right) {
        long state = left | 1;
        for (long i = 0; i < iterations; i++) {
            state ^= state << 13;
            state ^= state >>> 7;
            state ^= state << 17;
        }
        // A xorshift never reaches 0, but the compiler cannot know that, and so keeps the loop.
        return state == 0 ? -1 : Math.min(left, right) + 1;
    }

    /** The first attempt names its process in a file, and waits to be killed. The next says when it began. */
    public static long awaitKill(Path pidFile) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        if (!Files.exists(pidFile)) {
            Path draft = Files.writeString(
                    pidFile.resolveSibling("draft"),
                    String.valueOf(ProcessHandle.current().pid()));
            Files.move(draft, pidFile);
            Thread.sleep(Long.MAX_VALUE);
        }
        return startNanos;
    }

    /** Long enough that a second such task goes to another worker. */
    public static void pause() throws InterruptedException {
        Thread.sleep(20);
    }
}
