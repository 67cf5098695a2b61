package dev.offload.internal.cli.inspect;

import dev.offload.OffloadException;
import dev.offload.internal.cli.text.Escapes;
import dev.offload.internal.run.model.AttemptRow;
import dev.offload.internal.run.model.Ending;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.TaskState;
import dev.offload.internal.run.model.TaskTable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which tasks {@code offload journal} lists: those that pass every flag given. */
final class TaskFilter {
    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            description = "waiting, queued, running, unfinished, done, failed or dropped. Repeatable.")
    List<String> stateNames = new ArrayList<>();

    @Option(
            names = "--method",
            paramLabel = "TEXT",
            description = "Its method's name, such as Survey.image, has this in it.")
    @Nullable
    String method;

    @Option(names = "--label", paramLabel = "TEXT", description = "Its label has this in it.")
    @Nullable
    String label;

    @Option(names = "--rank", paramLabel = "NUMBER", description = "It has had an attempt on this rank.")
    @Nullable
    Integer rank;

    @Option(names = "--redone", description = "It was replayed, retried, rebuilt or begun again by a later host.")
    boolean redone;

    @Option(
            names = "--id",
            paramLabel = "ID",
            split = ",",
            description = "It has this id. Shows a failure's stack too. Repeatable.")
    Set<Long> ids = new TreeSet<>();

    @Option(names = "--limit", paramLabel = "COUNT", description = "List no more tasks than this.")
    long limit = Long.MAX_VALUE;

    private final Set<TaskState> states = EnumSet.noneOf(TaskState.class);

    /** Comes before the journal is read, which may take seconds. */
    void check() {
        if (limit < 0 || (rank != null && rank < 0)) {
            throw new OffloadException((limit < 0 ? "--limit" : "--rank") + " must be 0 or more");
        }
        for (String name : stateNames) {
            states.add(Arrays.stream(TaskState.values())
                    .filter(state -> state.name().equalsIgnoreCase(name.strip()))
                    .findFirst()
                    .orElseThrow(() -> new OffloadException("--state must be among "
                            + Arrays.toString(TaskState.values()) + ", not '" + Escapes.printable(name) + "'")));
        }
    }

    boolean isGiven() {
        return !stateNames.isEmpty()
                || method != null
                || label != null
                || rank != null
                || redone
                || !ids.isEmpty()
                || limit != Long.MAX_VALUE;
    }

    LongStream select(HostModel host) {
        TaskTable tasks = host.tasks;
        return (ids.isEmpty()
                        ? tasks.ids()
                        : ids.stream().mapToLong(Long::longValue).sorted().filter(tasks::has))
                .filter(id -> states.isEmpty() || states.contains(tasks.stateOf(id)))
                .filter(id -> method == null || contains(tasks.methodOf(id), method))
                .filter(id -> label == null || contains(tasks.labelOf(id), label))
                .filter(id -> !redone || host.attemptsOf(id).stream().anyMatch(TaskFilter::ranAgain))
                .filter(id -> rank == null || host.attemptsOf(id).stream().anyMatch(this::ranOnRank));
    }

    private static boolean contains(String text, String part) {
        return text.toLowerCase(Locale.ROOT).contains(part.toLowerCase(Locale.ROOT));
    }

    private static boolean ranAgain(AttemptRow attempt) {
        return attempt.repeats() && attempt.ending().hasBegun();
    }

    private boolean ranOnRank(AttemptRow attempt) {
        return attempt.ending() != Ending.WITHDRAWN
                && Objects.equals(rank, attempt.rank().id.number());
    }
}
