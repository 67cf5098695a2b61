package dev.offload.benchmarks;

import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Prints samples as the rows of a Markdown table. */
final class Table {
    private Table() {}

    static void printHeader() {
        System.out.printf("| Measure | Samples | Median | Its 95%% interval | Range |%n|---|---|---|---|---|%n");
    }

    static void measure(String name, String format, int warmUps, int rounds, Callable<Double> round) throws Exception {
        double[] samples = new double[warmUps + rounds];
        for (int i = 0; i < samples.length; i++) {
            samples[i] = round.call();
        }
        print(name, format, Arrays.copyOfRange(samples, warmUps, samples.length));
    }

    static void print(String name, String format, double... samples) {
        double[] sorted = Arrays.stream(samples).sorted().toArray();
        int count = sorted.length;
        int outside = samplesBelowInterval(count);
        System.out.printf(
                Locale.ROOT,
                "| %s | %d | " + format + " | %s | %s |%n",
                name,
                count,
                (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                outside < 0 ? "" : span(format, sorted[outside], sorted[count - 1 - outside]),
                span(format, sorted[0], sorted[count - 1]));
    }

    /**
     * Each sample is below the true median as often as a coin shows heads, so this assumes nothing of how they are
     * spread. Negative if they are too few for an interval.
     */
    static int samplesBelowInterval(int count) {
        double chance = Math.pow(0.5, count);
        int below = -1;
        for (double tail = chance; tail <= 0.025; tail += chance) {
            below++;
            chance *= (double) (count - below) / (below + 1);
        }
        return below;
    }

    private static String span(String format, double low, double high) {
        return String.format(Locale.ROOT, format + " to " + format, low, high);
    }
}
