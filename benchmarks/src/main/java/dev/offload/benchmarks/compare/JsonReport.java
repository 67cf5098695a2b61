package dev.offload.benchmarks.compare;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.offload.benchmarks.compare.Goal.Verdict;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** The results for programs, with every round's figure. */
final class JsonReport {
    private static final Gson GSON =
            new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

    private JsonReport() {}

    static String of(Results results) {
        JsonObject json = new JsonObject();
        json.addProperty("time", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        json.add("machine", GSON.toJsonTree(results.machine()));
        json.add("effort", GSON.toJsonTree(results.effort()));
        JsonObject systems = new JsonObject();
        results.outcomes().forEach(outcome -> systems.add(outcome.contender.name(), system(outcome)));
        json.add("systems", systems);
        JsonArray goals = new JsonArray();
        results.verdicts().forEach(verdict -> goals.add(goal(verdict)));
        json.add("goals", goals);
        return GSON.toJson(json) + "\n";
    }

    private static JsonObject system(Outcome outcome) {
        JsonObject json = new JsonObject();
        json.addProperty("version", outcome.version);
        json.addProperty("absent", outcome.contender.absence());
        json.add("failures", GSON.toJsonTree(outcome.failures));
        JsonObject measures = new JsonObject();
        outcome.figures.forEach((measure, samples) -> {
            JsonObject figure = new JsonObject();
            figure.addProperty("title", measure.title);
            figure.addProperty("median", samples.median());
            figure.addProperty("min", samples.min());
            figure.addProperty("max", samples.max());
            figure.addProperty("kept", outcome.isKept(measure));
            figure.add("samples", GSON.toJsonTree(samples.values()));
            measures.add(measure.key(), figure);
        });
        json.add("measures", measures);
        return json;
    }

    private static JsonObject goal(Verdict verdict) {
        JsonObject json = new JsonObject();
        json.addProperty("system", verdict.subject().name());
        json.addProperty("measure", verdict.goal().measure().key());
        json.addProperty("goal", verdict.goal().words());
        json.addProperty("against", verdict.rival().name());
        json.addProperty("target", verdict.target());
        json.addProperty("ratio", verdict.ratio());
        json.addProperty("met", verdict.isMet());
        json.addProperty("verdict", verdict.describe());
        return json;
    }
}
