package dev.offload.internal.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offload.internal.common.concurrent.Daemons;
import dev.offload.internal.common.fault.FaultTally;
import dev.offload.internal.common.launch.LaunchFolder;
import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.settings.Durations;
import dev.offload.internal.store.JournalStorage;
import dev.offload.testkit.History;
import dev.offload.testkit.Run;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** What runs have in common in both modes: their output, their time limit, and the checks at their end. */
abstract class TestRun implements Run {
    private static final int SHOWN_CHARS = 6000;

    final RunPlan plan;
    final PrintStream out;
    final PrintStream err;
    private final Path logs;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private final long deadlineNanos;

    TestRun(RunPlan plan, Path logs) throws IOException {
        this.plan = plan;
        this.logs = Files.createDirectories(logs);
        out = new PrintStream(new FileOutputStream(logs.resolve("stdout.log").toFile()), true, UTF_8);
        err = new PrintStream(new FileOutputStream(logs.resolve("stderr.log").toFile()), true, UTF_8);
        deadlineNanos = System.nanoTime() + plan.timeout.toNanos();
    }

    /** Runs the program to its end, restarts included. */
    abstract int execute() throws Exception;

    abstract void abort();

    abstract LaunchFolder launch();

    abstract JournalStorage store();

    abstract void assertNoProcessLeft();

    abstract void release();

    final TestRun begin() {
        Daemons.start("offload-test-run", () -> {
            try {
                status.complete(execute());
            } catch (Throwable e) {
                status.completeExceptionally(e);
            }
        });
        return this;
    }

    @Override
    public final int awaitStatus() {
        try {
            return status.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            stop();
            throw new AssertionError("the run did not end within " + Durations.format(plan.timeout) + describe());
        } catch (ExecutionException | InterruptedException e) {
            throw new AssertionError("the run could not be carried out" + describe(), e);
        }
    }

    @Override
    public final Run assertSucceeded() {
        if (awaitStatus() != 0) {
            throw new AssertionError("the run ended with status " + awaitStatus() + describe());
        }
        return this;
    }

    @Override
    public final String output() {
        return read("stdout.log");
    }

    @Override
    public final String errorOutput() {
        return read("stderr.log");
    }

    @Override
    public final History history() {

        return new JournalHistory(store(), () -> Notice.recordedIn(launch()), status::isDone);
    }

    /** Waits for the end, and makes the checks that every run must pass. */
    final void verify() {
        awaitStatus();
        List<String> problems = new ArrayList<>(FaultTally.unfired(launch()));
        List<Notice> notices = Notice.recordedIn(launch());
        notices.stream()
                .filter(notice -> notice.isTrouble() && !plan.expects(notice.message()))
                .forEach(notice -> problems.add("Offload reported what was not expected: " + notice.message()));
        plan.expectedNotices.stream()
                .filter(expected ->
                        notices.stream().noneMatch(notice -> notice.message().contains(expected)))
                .forEach(expected -> problems.add("Offload never reported '" + expected + "'"));
        assertNoProcessLeft();
        if (!problems.isEmpty()) {
            throw new AssertionError(String.join("\n", problems) + describe());
        }
    }

    final void close() {
        stop();
        release();
        out.close();
        err.close();
    }

    final String describe() {
        String errors = errorOutput();
        return "\nPlan: " + plan + "\nLogs: " + logs.getParent() + "\n"
                + errors.substring(Math.max(0, errors.length() - SHOWN_CHARS));
    }

    private void stop() {
        if (!status.isDone()) {
            abort();
            status.copy()
                    .exceptionally(e -> 0)
                    .completeOnTimeout(0, 10, TimeUnit.SECONDS)
                    .join();
        }
    }

    private String read(String log) {
        try {
            return new String(Files.readAllBytes(logs.resolve(log)), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
