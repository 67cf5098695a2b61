package dev.offload.benchmarks.compare;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** The figures of one measure of one system, in the order in which they were taken. */
record Samples(List<Double> values) {
    double median() {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    double min() {
        return Collections.min(values);
    }

    double max() {
        return Collections.max(values);
    }

    String describe() {
        return format(median()) + " (" + format(min()) + " to " + format(max()) + ")";
    }

    /** Three significant digits at most, and no exponent. */
    static String format(double figure) {
        BigDecimal rounded = new BigDecimal(figure, new MathContext(3)).stripTrailingZeros();
        return String.format(Locale.ROOT, "%,." + Math.max(0, rounded.scale()) + "f", rounded);
    }
}
