package dev.offload.internal.cli.inspect.export;

import com.google.gson.stream.JsonWriter;
import dev.offload.internal.cli.text.Json;
import dev.offload.internal.run.model.AttemptRow;
import dev.offload.internal.run.model.Ending;
import dev.offload.internal.run.model.FailureKind;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.RunModel;
import dev.offload.internal.run.model.StoreTable;
import dev.offload.internal.run.model.TaskRow;
import dev.offload.internal.run.model.TaskState;
import dev.offload.internal.run.model.Traffic;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The data of the report's heading and tables. Times are in nanoseconds. */
final class ReportFigures {
    private static final int MOST_FAILURE_KINDS = 200;
    private static final int TASKS_A_KIND = 20;

    private static final class MethodTotals {
        long tasks;
        long failed;
        long nanos;
        long attemptsDone;
        long doneNanos;
        long longestNanos;
        long wastedNanos;
        long sentBytes;
        long resultBytes;

        void add(AttemptRow attempt) {
            sentBytes += attempt.sentBytes();
            nanos += attempt.nanos();
            wastedNanos += attempt.wastedNanos();
            if (attempt.ending() == Ending.DONE) {
                attemptsDone++;
                doneNanos += attempt.nanos();
                longestNanos = Math.max(longestNanos, attempt.nanos());
            }
        }
    }

    private static final class Failures {
        final List<String> firstTasks = new ArrayList<>();
        long count;
    }

    private final RunModel run;
    private final JsonWriter json;
    private final Map<String, MethodTotals> methods = new TreeMap<>();
    private final Map<FailureKind, Failures> failures = new LinkedHashMap<>();

    ReportFigures(RunModel run, JsonWriter json) {
        this.run = run;
        this.json = json;
        for (HostModel host : run.hosts()) {
            host.tasks.ids().forEach(id -> add(host, host.tasks.get(id)));
            host.attempts.stream()
                    .forEach(attempt ->
                            totalsOf(host.tasks.methodOf(attempt.task())).add(attempt));
        }
    }

    void write() throws IOException {
        json.name("folder").value(run.folder().toString()).name("state").value(run.state().words);
        json.name("well").value(run.state() == RunModel.State.FINISHED || run.state() == RunModel.State.RUNNING);
        json.name("cut").value(run.isSinceCheckpoint()).name("elapsed").value(run.elapsedNanos());
        json.name("hostStarts").value(run.hostStarts()).name("replays").value(run.sum(host -> host.replays));
        Json.addCounts(json, "tasks", run.countByState());
        json.name("traffic").beginArray();
        for (Traffic traffic : Traffic.values()) {
            json.beginArray()
                    .value(traffic.title)
                    .value(run.sum(host -> host.values.bytesOf(traffic)))
                    .endArray();
        }
        json.endArray();
        Json.addTexts(json, "damage", run.damage());
        writeStores();
        writeMethods();
        writeFailures();
    }

    private void writeStores() throws IOException {
        json.name("stores").beginArray();
        for (HostModel host : run.hosts()) {
            for (StoreTable.Node node : host.stores.nodes()) {
                json.beginObject()
                        .name("node")
                        .value(host.qualify(node.name()))
                        .name("budget")
                        .value(node.budgetBytes());
                json.name("memory")
                        .value(node.mostMemoryBytes())
                        .name("spilled")
                        .value(node.mostSpilledBytes());
                json.name("fetched").value(node.fetchedBytes()).name("written").value(node.writtenBytes());
                json.name("loaded")
                        .value(node.loadedBytes())
                        .name("losses")
                        .value(node.losses())
                        .endObject();
            }
        }
        json.endArray();
    }

    private void add(HostModel host, TaskRow task) {
        MethodTotals totals = totalsOf(task.method());
        totals.tasks++;
        totals.resultBytes += task.resultBytes();
        if (task.state() == TaskState.FAILED) {
            totals.failed++;
            Failures alike = failures.computeIfAbsent(host.tasks.failureOf(task.id()), kind -> new Failures());
            if (alike.count++ < TASKS_A_KIND) {
                alike.firstTasks.add(host.qualify("task " + task.id() + ": " + task.failure()));
            }
        }
    }

    private MethodTotals totalsOf(String method) {
        return methods.computeIfAbsent(method, name -> new MethodTotals());
    }

    private void writeMethods() throws IOException {
        json.name("methods").beginArray();
        for (Map.Entry<String, MethodTotals> method : methods.entrySet()) {
            MethodTotals totals = method.getValue();
            json.beginObject().name("name").value(method.getKey());
            json.name("tasks").value(totals.tasks).name("failed").value(totals.failed);
            json.name("time").value(totals.nanos).name("longest").value(totals.longestNanos);
            json.name("mean").value(totals.doneNanos / Math.max(1, totals.attemptsDone));
            json.name("wasted").value(totals.wastedNanos);
            json.name("sent").value(totals.sentBytes).name("results").value(totals.resultBytes);
            json.endObject();
        }
        json.endArray();
    }

    private void writeFailures() throws IOException {
        json.name("failures").beginArray();
        for (Map.Entry<FailureKind, Failures> kind :
                failures.entrySet().stream().limit(MOST_FAILURE_KINDS).toList()) {
            json.beginObject().name("count").value(kind.getValue().count);
            json.name("stack").value(kind.getKey().first().remoteStack());
            Json.addTexts(json, "tasks", kind.getValue().firstTasks);
            json.endObject();
        }
        json.endArray();
    }
}
