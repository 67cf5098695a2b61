package dev.offload.benchmarks;

import java.util.Arrays;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleSupplier;

/** Two things measured by turns, so that a change in the machine's speed strikes both. */
final class Pairs {
    private final double[] baseline;
    private final double[] subject;

    private Pairs(int count) {
        baseline = new double[count];
        subject = new double[count];
    }

    /** Which of the two goes first changes from pair to pair. */
    static Pairs measure(int warmUps, int count, DoubleSupplier baseline, DoubleSupplier subject) {
        if (warmUps > 0) {
            measure(0, warmUps, baseline, subject);
        }
        Pairs pairs = new Pairs(count);
        for (int i = 0; i < count; i++) {
            if (i % 2 == 0) {
                pairs.baseline[i] = baseline.getAsDouble();
                pairs.subject[i] = subject.getAsDouble();
            } else {
                pairs.subject[i] = subject.getAsDouble();
                pairs.baseline[i] = baseline.getAsDouble();
            }
        }
        return pairs;
    }

    void printBaseline(String name, String format) {
        Table.print(name, format, baseline);
    }

    void printSubject(String name, String format) {
        Table.print(name, format, subject);
    }

    /** {@code comparison} takes the baseline and the subject of one pair. */
    void printComparison(String name, String format, DoubleBinaryOperator comparison) {
        double[] compared = new double[baseline.length];
        Arrays.setAll(compared, i -> comparison.applyAsDouble(baseline[i], subject[i]));
        Table.print(name, format, compared);
    }

    void printSlowdown(String name) {
        printComparison(name, "%.1f", (without, with) -> 100 * (with / without - 1));
    }
}
