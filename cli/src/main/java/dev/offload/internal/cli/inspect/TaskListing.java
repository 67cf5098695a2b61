package dev.offload.internal.cli.inspect;

import com.google.gson.stream.JsonWriter;
import dev.offload.internal.cli.text.Phrases;
import dev.offload.internal.run.model.AttemptRow;
import dev.offload.internal.run.model.Ending;
import dev.offload.internal.run.model.FailureKind;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.TaskRow;
import dev.offload.internal.run.model.TaskState;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;

/** Prints the tasks of one host. */
final class TaskListing {
    private final HostModel host;
    private final boolean withStacks;
    private final Lines out;
    private boolean hasHeading;

    TaskListing(HostModel host, boolean withStacks, Lines out) {
        this.host = host;
        this.withStacks = withStacks;
        this.out = out;
    }

    /** The first attempt shares the task's line, so that most tasks have only one. */
    void addText(long id) {
        if (!hasHeading) {
            hasHeading = true;
            if (!host.name.isEmpty()) {
                out.add(host.name + ":");
            }
            out.add(columns("ID", "STATE", List.of("ATTEMPT", "RANK", "START", "TIME", "ENDING"), "TASK"));
        }
        TaskRow task = host.tasks.get(id);
        String name =
                task.method() + "(" + task.arguments() + ")" + (task.label().isEmpty() ? "" : " [" + task.label() + "]")
                        + (task.parent() == 0 ? "" : ", called by " + task.parent());
        List<List<String>> attempts = attemptsOf(id).stream().map(this::cellsOf).toList();
        List<String> first = attempts.isEmpty() ? Collections.nCopies(5, "-") : attempts.get(0);
        out.add(columns(Long.toString(id), task.state().toString(), first, name));
        attempts.stream().skip(1).forEach(later -> out.add(columns("", "", later, "")));
        if (task.state() == TaskState.FAILED) {
            addFailure(task);
        }
    }

    void addJson(long id) {
        TaskRow task = host.tasks.get(id);
        out.addJson(json -> {
            json.beginObject().name("host").value(host.name).name("id").value(id);
            json.name("method")
                    .value(task.method())
                    .name("arguments")
                    .value(task.arguments())
                    .name("label")
                    .value(task.label());
            json.name("parent").value(task.parent() == 0 ? null : (Long) task.parent());
            json.name("state").value(task.state().toString());
            json.name("called").value(Phrases.instant(task.calledNanos()).toString());
            json.name("result_bytes").value(task.resultBytes());
            json.name("attempts").beginArray();
            for (AttemptRow attempt : attemptsOf(id)) {
                write(attempt, json);
            }
            json.endArray();
            if (task.state() == TaskState.FAILED) {
                FailureKind kind = host.tasks.failureOf(id);
                json.name("failure").beginObject().name("text").value(task.failure());
                json.name("exception").value(kind.first().remoteClass());
                json.name("stack").value(kind.first().remoteStack());
                json.name("stack_of").value(kind.firstTask()).endObject();
            }
            json.endObject();
        });
    }

    private List<AttemptRow> attemptsOf(long id) {
        List<AttemptRow> attempts = host.attemptsOf(id);
        attempts.removeIf(attempt -> attempt.ending() == Ending.WITHDRAWN);
        return attempts;
    }

    private void addFailure(TaskRow task) {
        task.failure().lines().forEach(line -> out.add("    " + line));
        FailureKind kind = host.tasks.failureOf(task.id());
        if (withStacks && !kind.first().remoteStack().isEmpty()) {
            if (kind.firstTask() != task.id()) {
                out.add("    In the same place as task " + kind.firstTask() + ":");
            }
            kind.first().remoteStack().lines().forEach(line -> out.add("    " + line.replace("\t", "    ")));
        }
    }

    private List<String> cellsOf(AttemptRow attempt) {
        boolean begun = attempt.ending().hasBegun();
        long sinceStart = attempt.startNanos() - host.uptimes.get(0).fromNanos();
        return List.of(
                attempt.rebuild() ? "rebuild" : Integer.toString(attempt.number()),
                Integer.toString(attempt.rank().id.number()),
                begun ? BigDecimal.valueOf(sinceStart / 1_000_000, 3) + " s" : "-",
                begun ? Phrases.duration(attempt.nanos()) : "-",
                attempt.ending().toString());
    }

    private static void write(AttemptRow attempt, JsonWriter json) throws IOException {
        boolean begun = attempt.ending().hasBegun();
        json.beginObject().name("number").value(attempt.number());
        StatusJson.writePlace(attempt.rank(), json)
                .name("ending")
                .value(attempt.ending().toString());
        json.name("start").value(begun ? Phrases.instant(attempt.startNanos()).toString() : null);
        json.name("elapsed_ns").value(attempt.nanos()).name("sent_bytes").value(attempt.sentBytes());
        json.name("gang_size").value(attempt.gangSize()).name("rebuild").value(attempt.rebuild());
        json.endObject();
    }

    /** Without String.format, which would take most of the time of a long listing. */
    private static String columns(String id, String state, List<String> attempt, String task) {
        return (right(id, 8) + "  " + left(state, 10) + right(attempt.get(0), 8) + right(attempt.get(1), 6)
                        + right(attempt.get(2), 13) + right(attempt.get(3), 13) + "  " + left(attempt.get(4), 9) + task)
                .stripTrailing();
    }

    private static String right(String text, int width) {
        return " ".repeat(Math.max(1, width - text.length())) + text;
    }

    private static String left(String text, int width) {
        return text + " ".repeat(width - text.length());
    }
}
