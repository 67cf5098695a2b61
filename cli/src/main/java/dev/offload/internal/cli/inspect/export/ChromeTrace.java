package dev.offload.internal.cli.inspect.export;

import com.google.gson.stream.JsonWriter;
import dev.offload.internal.run.model.AttemptRow;
import dev.offload.internal.run.model.Ending;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.RunEvent;
import dev.offload.internal.run.model.RunModel;
import dev.offload.internal.run.model.TaskTable;
import java.io.IOException;
import java.io.Writer;
import java.util.HashMap;
import java.util.Map;

/**
 * The trace event format: a process for each host, and a thread for each track of a rank. The format wants a thread's
 * slices to nest, and those of a track do not overlap at all. Times are whole microseconds, so rounding keeps it so.
 */
public final class ChromeTrace {
    private final JsonWriter json;
    private final long originNanos;
    private int process;
    /** Counted across processes, as a system's are. */
    private int threads;

    private ChromeTrace(JsonWriter json, long originNanos) {
        this.json = json;
        this.originNanos = originNanos;
    }

    public static void write(RunModel run, Writer out) throws IOException {
        JsonWriter json = new JsonWriter(out);
        json.beginObject()
                .name("displayTimeUnit")
                .value("ms")
                .name("traceEvents")
                .beginArray();
        ChromeTrace trace = new ChromeTrace(
                json,
                run.uptimes().stream()
                        .mapToLong(HostModel.Uptime::fromNanos)
                        .min()
                        .orElse(0));
        for (HostModel host : run.hosts()) {
            trace.addHost(host);
        }
        json.endArray().endObject().flush();
    }

    private void addHost(HostModel host) throws IOException {
        process = ++threads;
        addName("process_name", process, host.qualify("Offload"));
        addName("thread_name", process, "host");
        for (HostModel.Uptime uptime : host.uptimes) {
            beginSlice("main", "host", process, uptime.fromNanos(), uptime.toNanos())
                    .endObject();
        }
        Map<Integer, Integer> threadOfRank = new HashMap<>();
        for (Lane lane : Lane.allOf(host)) {
            threadOfRank.put(lane.rank(), threads + 1);
            addLane(lane);
        }
        for (RunEvent event : host.events) {
            begin("i", event.text(), threadOfRank.getOrDefault(event.rank(), process));
            json.name("cat").value(event.kind().toString()).name("ts").value(micros(event.nanos()));
            json.name("s").value("t").endObject();
        }
    }

    private void addLane(Lane lane) throws IOException {
        String name = "rank " + lane.rank() + (lane.nodes().isEmpty() ? "" : " on " + lane.nodes());
        for (int track = 0; track < lane.tracks().size(); track++) {
            addName("thread_name", ++threads, track == 0 ? name : name + ", parents " + track);
            for (int row : lane.tracks().get(track)) {
                addAttempt(lane.host().tasks, lane.host().attempts.get(row));
            }
        }
    }

    private void addAttempt(TaskTable tasks, AttemptRow attempt) throws IOException {
        String name =
                tasks.methodOf(attempt.task()) + (attempt.ending() == Ending.DONE ? "" : " (" + attempt.ending() + ")");
        beginSlice(name, attempt.rebuild() ? "rebuild" : "task", threads, attempt.startNanos(), attempt.endNanos());
        json.name("args")
                .beginObject()
                .name("id")
                .value(attempt.task())
                .name("attempt")
                .value(attempt.number());
        json.name("sent_bytes").value(attempt.sentBytes());
        String label = tasks.labelOf(attempt.task());
        if (!label.isEmpty()) {
            json.name("label").value(label);
        }
        if (attempt.gangSize() > 1) {
            json.name("member").value(attempt.member()).name("gang_size").value(attempt.gangSize());
        }
        json.endObject().endObject();
    }

    private void addName(String kind, int thread, String name) throws IOException {
        begin("M", kind, thread)
                .name("args")
                .beginObject()
                .name("name")
                .value(name)
                .endObject()
                .endObject();
    }

    private JsonWriter beginSlice(String name, String category, int thread, long fromNanos, long toNanos)
            throws IOException {
        begin("X", name, thread).name("cat").value(category).name("ts").value(micros(fromNanos));
        return json.name("dur").value(micros(toNanos) - micros(fromNanos));
    }

    private JsonWriter begin(String phase, String name, int thread) throws IOException {
        json.beginObject().name("ph").value(phase).name("name").value(name);
        return json.name("pid").value(process).name("tid").value(thread);
    }

    private long micros(long nanos) {
        return (nanos - originNanos) / 1000;
    }
}
