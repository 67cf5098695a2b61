package dev.offload.internal.cli.inspect.export;

import com.google.gson.stream.JsonWriter;
import dev.offload.internal.run.model.AttemptRow;
import dev.offload.internal.run.model.Ending;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.RankIncarnation;
import dev.offload.internal.run.model.RunEvent;
import dev.offload.internal.run.model.RunModel;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The data of the report's timeline. A million attempts must stay small, so each is four short numbers. */
final class ReportTimeline {
    private static final int MOST_LINKS = 2000;

    /** What many attempts have in common. */
    private record Kind(String method, Ending ending, int number, int gangSize, boolean rebuild, boolean repeats) {}

    private final RunModel run;
    private final JsonWriter json;
    private final TimeAxis axis;
    private final List<Lane> lanes;
    private final Map<HostModel, Map<Integer, Integer>> laneNumbers = new HashMap<>();
    private final Map<Kind, Integer> kinds = new LinkedHashMap<>();

    ReportTimeline(RunModel run, JsonWriter json) {
        this.run = run;
        this.json = json;
        axis = new TimeAxis(run.uptimes());
        lanes = run.hosts().stream().flatMap(host -> Lane.allOf(host).stream()).toList();
        for (int i = 0; i < lanes.size(); i++) {
            laneNumbers
                    .computeIfAbsent(lanes.get(i).host(), host -> new HashMap<>())
                    .put(lanes.get(i).rank(), i);
        }
    }

    void write() throws IOException {
        json.name("length").value(axis.length).name("skipsPauses").value(axis.skipsPauses());
        json.name("lanes").beginArray();
        for (Lane lane : lanes) {
            writeLane(lane);
        }
        json.endArray().name("kinds").beginArray();
        for (Kind kind : kinds.keySet()) {
            json.beginObject()
                    .name("method")
                    .value(kind.method())
                    .name("ending")
                    .value(kind.ending().toString());
            json.name("number").value(kind.number()).name("gang").value(kind.gangSize());
            json.name("rebuild")
                    .value(kind.rebuild())
                    .name("repeats")
                    .value(kind.repeats())
                    .endObject();
        }
        json.endArray().name("events").beginArray();
        for (HostModel host : run.hosts()) {
            for (RunEvent event : host.events) {
                writeEvent(host, event);
            }
        }
        json.endArray().name("links").beginArray();
        for (HostModel host : run.hosts()) {
            writeLinks(host);
        }
        json.endArray();
    }

    private void writeLane(Lane lane) throws IOException {
        json.beginObject().name("name").value(lane.host().qualify("rank " + lane.rank()));
        json.name("nodes").value(lane.nodes()).name("lives").beginArray();
        for (RankIncarnation incarnation : lane.incarnations()) {
            json.beginArray()
                    .value(axis.at(incarnation.fromNanos))
                    .value(axis.at(incarnation.toNanos))
                    .value(incarnation.node)
                    .endArray();
        }
        json.endArray().name("tracks").beginArray();
        for (int[] rows : lane.tracks()) {
            writeTrack(lane.host(), rows);
        }
        json.endArray().endObject();
    }

    /** For each attempt: the gap before it, its length, its task's id less the one before, and its kind. */
    private void writeTrack(HostModel host, int[] rows) throws IOException {
        long end = 0;
        long task = 0;
        boolean hasLabels = false;
        json.beginObject().name("spans").beginArray();
        for (int row : rows) {
            AttemptRow attempt = host.attempts.get(row);
            Kind kind = new Kind(
                    host.tasks.methodOf(attempt.task()),
                    attempt.ending(),
                    attempt.number(),
                    attempt.gangSize(),
                    attempt.rebuild(),
                    attempt.repeats());
            long start = Math.max(end, axis.at(attempt.endNanos()) - attempt.nanos());
            json.value(start - end).value(attempt.nanos()).value(attempt.task() - task);
            json.value(kinds.computeIfAbsent(kind, same -> kinds.size()).longValue());
            end = start + attempt.nanos();
            task = attempt.task();
            hasLabels |= !host.tasks.labelOf(task).isEmpty();
        }
        json.endArray().name("labels").beginArray();
        for (int i = 0; hasLabels && i < rows.length; i++) {
            json.value(host.tasks.labelOf(host.attempts.get(rows[i]).task()));
        }
        json.endArray().endObject();
    }

    private void writeEvent(HostModel host, RunEvent event) throws IOException {
        json.beginObject()
                .name("kind")
                .value(event.kind().toString())
                .name("text")
                .value(host.qualify(event.text()));
        json.name("at").value(axis.at(event.nanos())).name("clock").value(event.nanos() / 1_000_000);
        json.name("lane").value(laneOf(host, event.rank())).name("toLane").value(laneOf(host, event.toRank()));
        json.endObject();
    }

    /** From the end of each lost attempt to the start of its replay. */
    private void writeLinks(HostModel host) throws IOException {
        long[] replayed = host.attempts.stream()
                .filter(attempt -> attempt.ending() == Ending.LOST && attempt.nanos() > 0)
                .mapToLong(AttemptRow::task)
                .distinct()
                .limit(MOST_LINKS)
                .toArray();
        for (long task : replayed) {
            List<AttemptRow> begun = host.attemptsOf(task).stream()
                    .filter(attempt -> attempt.member() == 0 && attempt.ending().hasBegun())
                    .toList();
            for (int i = 0; i + 1 < begun.size(); i++) {
                AttemptRow lost = begun.get(i);
                AttemptRow next = begun.get(i + 1);
                if (lost.ending() == Ending.LOST) {
                    json.beginArray()
                            .value(laneOf(host, lost.rank().id.number()))
                            .value(axis.at(lost.endNanos()));
                    json.value(laneOf(host, next.rank().id.number()))
                            .value(axis.at(next.startNanos()))
                            .endArray();
                }
            }
        }
    }

    private int laneOf(HostModel host, int rank) {
        return laneNumbers.getOrDefault(host, Map.of()).getOrDefault(rank, -1);
    }
}
