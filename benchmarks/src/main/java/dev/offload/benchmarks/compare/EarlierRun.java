package dev.offload.benchmarks.compare;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads figures back from a {@link JsonReport}. */
final class EarlierRun {
    record Report(
            @Nullable Machine machine,
            @Nullable Effort effort,
            @Nullable Map<String, Column> systems) {}

    record Column(@Nullable String version, @Nullable Map<String, Figure> measures) {}

    record Figure(@Nullable List<Double> samples) {}

    private EarlierRun() {}

    /**
     * Adds the figures that this run is not going to take.
     *
     * @throws IllegalArgumentException if they cannot stand beside this run's
     */
    static void fillIn(Results results, String json) {
        Report report;
        try {
            report = new Gson().fromJson(json, Report.class);
        } catch (JsonParseException e) {
            throw new IllegalArgumentException("it is not the JSON of a comparison", e);
        }
        if (report == null || report.machine() == null || report.systems() == null) {
            throw new IllegalArgumentException("it is not the JSON of a comparison");
        }
        if (!report.machine().describe().equals(results.machine().describe())) {
            throw new IllegalArgumentException(
                    "they are from another machine, with " + report.machine().describe());
        }
        if (!results.effort().equals(report.effort())) {
            throw new IllegalArgumentException("they were taken with other rounds or warm-up, as with --quick");
        }
        List<String> names =
                results.lineUp().stream().map(each -> each.contender.name()).toList();
        if (!names.containsAll(report.systems().keySet())) {
            throw new IllegalArgumentException("they are from another comparison");
        }
        for (Outcome outcome : results.lineUp()) {
            Column column = report.systems().get(outcome.contender.name());
            if (column != null && column.measures() != null) {
                outcome.version = column.version();
                fillIn(outcome, column.measures());
            }
        }
    }

    private static void fillIn(Outcome outcome, Map<String, Figure> figures) {
        for (Measure measure : Measure.values()) {
            Figure figure = figures.get(measure.key());
            if (figure != null && !outcome.wanted.contains(measure)) {
                List<Double> values = Objects.requireNonNullElse(figure.samples(), List.of());
                if (values.isEmpty() || !values.stream().allMatch(value -> value != null && value > 0)) {
                    throw new IllegalArgumentException(
                            "the samples of " + measure.key() + " for " + outcome.contender.name() + " are damaged");
                }
                outcome.figures.put(measure, new Samples(values));
            }
        }
    }
}
