package dev.offload.internal.cli.inspect;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.run.logs.LogCursor;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.RunCursor;
import dev.offload.internal.run.model.RunModel;
import dev.offload.internal.run.model.TaskState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code offload logs}. */
@Command(
        name = "logs",
        description =
                "Print what each attempt of a task wrote, with the programs that it started and the tasks that it called.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class LogsCommand implements Callable<Integer> {
    private static final long POLL_MILLIS = 200;
    private static final Set<TaskState> OPEN =
            EnumSet.of(TaskState.WAITING, TaskState.QUEUED, TaskState.RUNNING, TaskState.UNFINISHED);

    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "DIR", description = "The folder of the run.")
    Path dir;

    @Option(
            names = "--id",
            required = true,
            paramLabel = "ID",
            description = "The task, as `offload journal` lists it.")
    long id;

    @Option(
            names = "--attempt",
            paramLabel = "NUMBER",
            description = "Only this attempt, without the tasks that it called.")
    @Nullable
    Integer attempt;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on printing until the task, or the run, has ended.")
    boolean follow;

    private final Map<Path, LogCursor> cursors = new HashMap<>();
    private final Map<String, HostModel> hosts = new HashMap<>();

    /** By host, the output of tasks that the journal does not have yet, and that may turn out to be children. */
    private final Map<String, List<LogCursor.Range>> undecided = new HashMap<>();

    private String heading = "";

    @Override
    public Integer call() throws IOException, InterruptedException {
        RunCursor journal = RunModels.follow(dir);
        RunModel run = journal.advance();
        printNew(run);
        while (follow && run.live() && !hasEnded(run) && !System.out.checkError()) {
            Thread.sleep(POLL_MILLIS);
            run = journal.advance();
            printNew(run);
        }
        if (heading.isEmpty() && run.hosts().stream().noneMatch(host -> host.tasks.has(id))) {
            throw new OffloadException("the run has no task " + id + ". List its tasks with: offload journal " + dir);
        }
        if (heading.isEmpty()) {
            tell("task " + id + " has no output" + (attempt == null ? "" : " in attempt " + attempt));
        }
        return ExitCode.OK;
    }

    private boolean hasEnded(RunModel run) {
        List<HostModel> having =
                run.hosts().stream().filter(host -> host.tasks.has(id)).toList();
        return having.isEmpty()
                ? !heading.isEmpty() && run.isSinceCheckpoint()
                : having.stream().noneMatch(host -> OPEN.contains(host.tasks.stateOf(id)));
    }

    private void printNew(RunModel run) throws IOException {
        for (HostModel host : run.hosts()) {
            String name = host.name;
            hosts.put(name, host);
            LogCursor cursor = cursors.computeIfAbsent(
                    run.folderOf(host),
                    folder -> new LogCursor(folder, task -> isWanted(name, task) || isUnknown(name, task)));
            List<LogCursor.Range> ranges = undecided.computeIfAbsent(name, first -> new ArrayList<>());
            ranges.addAll(cursor.advance());
            for (LogCursor.Range range : ranges) {
                if (isWanted(host.name, range.owner().task())
                        && (attempt == null || attempt == range.owner().number())) {
                    print(host.name, range);
                }
            }
            ranges.removeIf(range -> !isUnknown(host.name, range.owner().task()));
        }
        System.out.flush();
    }

    private boolean isWanted(String host, long task) {
        long above = task;
        while (attempt == null && above > id) {
            above = requireNonNull(hosts.get(host)).tasks.parentOf(above);
        }
        return above == id;
    }

    private boolean isUnknown(String host, long task) {
        return follow && task > id && !requireNonNull(hosts.get(host)).tasks.has(task);
    }

    private void print(String host, LogCursor.Range range) throws IOException {
        String next =
                (host.isEmpty() ? "" : host + ", ") + "task " + range.owner().task() + ", attempt "
                        + range.owner().number() + ", from " + range.log().getFileName() + ":";
        if (!next.equals(heading)) {
            heading = next;
            System.out.flush();
            tell(heading);
        }
        try (InputStream in = Files.newInputStream(range.log())) {
            in.skipNBytes(range.from());
            IOUtils.copyLarge(in, System.out, 0, range.to() - range.from());
        }
    }

    private void tell(String note) {
        spec.commandLine().getErr().println(Notice.note(note).line());
    }
}
