package dev.offload.internal.batch.simulate;

import com.google.gson.FormattingStyle;
import com.google.gson.stream.JsonWriter;
import dev.offload.internal.scheduler.simulation.Summary;
import dev.offload.internal.scheduler.swf.Workload;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Locale;

/** An object for each policy, one a line. */
final class JsonReport {
    private JsonReport() {}

    static String of(Comparison comparison) {
        StringBuilder lines = new StringBuilder();
        comparison
                .summaries()
                .forEach((policy, summary) -> lines.append(lineOf(policy, summary, comparison.workload())));
        return lines.toString();
    }

    private static String lineOf(String policy, Summary summary, Workload workload) {
        StringWriter line = new StringWriter();
        try (JsonWriter json = new JsonWriter(line)) {
            json.setFormattingStyle(FormattingStyle.COMPACT.withSpaceAfterSeparators(true));
            json.beginObject();
            json.name("policy").value(policy);
            json.name("jobs").value(summary.jobs());
            json.name("skipped").value(workload.skippedCount());
            json.name("skipped_by_reason").beginObject();
            for (Workload.Skip reason : Workload.Skip.values()) {
                json.name(reason.name().toLowerCase(Locale.ROOT))
                        .value(workload.skipped().getOrDefault(reason, 0));
            }
            json.endObject();
            json.name("overran_estimate").value(workload.overruns());
            for (Figure figure : Figure.values()) {
                json.name(figure.key).jsonValue(Figure.forPrograms(figure.of(summary)));
            }
            json.endObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return line + "\n";
    }
}
