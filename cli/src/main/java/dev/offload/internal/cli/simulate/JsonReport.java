package dev.offload.internal.cli.simulate;

import dev.offload.internal.scheduler.swf.Workload;
import java.util.Locale;
import java.util.StringJoiner;

/** An object for each policy, one a line. It holds only numbers and our own names, so nothing needs escaping. */
final class JsonReport {
    private JsonReport() {}

    static String of(Comparison comparison) {
        Workload workload = comparison.workload();
        StringJoiner skips = object();
        for (Workload.Skip reason : Workload.Skip.values()) {
            skips.add(member(
                    reason.name().toLowerCase(Locale.ROOT), workload.skipped().getOrDefault(reason, 0)));
        }
        StringBuilder lines = new StringBuilder();
        comparison.summaries().forEach((policy, summary) -> {
            StringJoiner line = object().add(member("policy", '"' + policy + '"'))
                    .add(member("jobs", summary.jobs()))
                    .add(member("skipped", workload.skippedCount()))
                    .add(member("skipped_by_reason", skips))
                    .add(member("overran_estimate", workload.overruns()));
            for (Figure figure : Figure.values()) {
                line.add(member(figure.key, Figure.forPrograms(figure.of(summary))));
            }
            lines.append(line).append('\n');
        });
        return lines.toString();
    }

    private static StringJoiner object() {
        return new StringJoiner(", ", "{", "}");
    }

    private static String member(String name, Object value) {
        return '"' + name + "\": " + value;
    }
}
