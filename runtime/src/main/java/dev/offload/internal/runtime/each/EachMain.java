package dev.offload.internal.runtime.each;

import static java.util.Objects.requireNonNull;

import dev.offload.CommandResult;
import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.TaskFailedException;
import dev.offload.internal.runtime.client.HostRuntime;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Runs the items of a file, prints what each command wrote when it has ended, and ends with a table of those that failed. */
public final class EachMain {
    /** Names the file: a count, and that many items. An argument would count as a change of the run's input. */
    public static final String PLAN_VARIABLE = "_OFFLOAD_EACH_PLAN";

    /** Far more than any run has slots, so that priorities and short commands can overtake. */
    private static final int WINDOW = 16_384;

    private static final long CAUGHT_UP_NANOS = 100_000;
    private static final long PAUSE_NANOS = 30_000_000;

    private final IdentityHashMap<Task<CommandResult>, EachItem> unfinished = new IdentityHashMap<>();
    private final FailureTable failures = new FailureTable();
    private final HostRuntime runtime;

    private EachMain(HostRuntime runtime) {
        this.runtime = runtime;
        // The list may have been edited.
        runtime.expectOtherCalls();
    }

    public static void main(String[] args) throws IOException {
        FailureTable failures;
        int count;
        try (DataInputStream plan = new DataInputStream(
                        new BufferedInputStream(new FileInputStream(System.getenv(PLAN_VARIABLE))));
                OffloadRuntime runtime = OffloadRuntime.start()) {
            count = plan.readInt();
            failures = new EachMain((HostRuntime) runtime)
                    .run(Stream.generate(() -> EachItem.readFrom(plan)).limit(count));
        }
        if (!failures.isEmpty()) {
            failures.lines(count).forEach(System.err::println);
            System.exit(1);
        }
    }

    private FailureTable run(Stream<EachItem> items) {
        Iterator<Task<CommandResult>> completed =
                runtime.asCompleted(items.map(this::start), WINDOW).iterator();
        while (completed.hasNext()) {
            Task<CommandResult> task = nextOf(completed);
            EachItem item = requireNonNull(unfinished.remove(task));
            try {
                print(task.join());
            } catch (TaskFailedException e) {
                failures.add(
                        item,
                        runtime.idOf(task),
                        String.valueOf(e.getMessage()).substring(("task " + e.task() + " ").length()));
            } catch (IllegalStateException tooLong) {
                failures.add(
                        item,
                        runtime.idOf(task),
                        "wrote more than 16 MiB to its standard output. Send that to a file with --stdout");
            }
        }
        return failures;
    }

    /** Once it has caught up, it lets a few more end. To be woken for each would take the cores from short commands. */
    private static Task<CommandResult> nextOf(Iterator<Task<CommandResult>> completed) {
        long startNanos = System.nanoTime();
        Task<CommandResult> task = completed.next();
        if (System.nanoTime() - startNanos > CAUGHT_UP_NANOS) {
            LockSupport.parkNanos(PAUSE_NANOS);
        }
        return task;
    }

    private Task<CommandResult> start(EachItem item) {
        EachItem.Call call = item.toCall();
        Task<CommandResult> task = runtime.exec(call.command(), call.options());
        unfinished.put(task, item);
        return task;
    }

    private static void print(CommandResult result) {
        byte[] printed = result.stdoutBytes();
        if (printed.length > 0) {
            System.out.write(printed, 0, printed.length);
        }
        if (!result.stderr().isEmpty()) {
            System.err.print(result.stderr());
        }
    }
}
