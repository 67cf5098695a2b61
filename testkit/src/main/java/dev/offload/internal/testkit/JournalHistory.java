package dev.offload.internal.testkit;

import static org.awaitility.Awaitility.await;

import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.journal.JournalSummary;
import dev.offload.internal.store.Store;
import dev.offload.testkit.History;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.awaitility.core.ConditionTimeoutException;

/** A history that reads a store. */
record JournalHistory(Store store, Supplier<List<Notice>> notices, BooleanSupplier hasEnded) implements History {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    @Override
    public int attempts(String method, int call) {
        return read().tasks.values().stream()
                .filter(task -> ("." + task.method).endsWith("." + method) && task.call == call)
                .mapToInt(task -> task.attempts)
                .findFirst()
                .orElse(0);
    }

    @Override
    public int tasksCompleted() {
        return (int) read().tasks.values().stream()
                .filter(task -> task.result != null)
                .count();
    }

    @Override
    public int ranksLost() {
        return read().lost.size();
    }

    @Override
    public int ranksReplaced() {
        return (int)
                read().joined.stream().filter(Entry.RankJoined::replacement).count();
    }

    @Override
    public int rebuilds() {
        return read().rebuilds;
    }

    @Override
    public int hostStarts() {
        return read().hostStarts;
    }

    @Override
    public History awaitAttempts(String method, int call, int attempts) {
        return awaitCount("attempts of " + method + " call " + call, () -> attempts(method, call), attempts);
    }

    @Override
    public History awaitTasksCompleted(int tasks) {
        return awaitCount("completed tasks", () -> Math.min(tasks, tasksCompleted()), tasks);
    }

    @Override
    public History awaitRanksLost(int ranks) {
        return awaitCount("lost ranks", this::ranksLost, ranks);
    }

    @Override
    public History awaitRanksReplaced(int ranks) {
        return awaitCount("replaced ranks", this::ranksReplaced, ranks);
    }

    @Override
    public History assertNoTaskRanAgain() {
        List<?> again =
                read().tasks.values().stream().filter(task -> task.ranAgain).toList();
        if (!again.isEmpty()) {
            throw new AssertionError("tasks ran again although they had finished: " + again);
        }
        return this;
    }

    @Override
    public History assertResumeDidNotDiverge() {
        List<String> told = notices.get().stream().map(Notice::message).toList();
        told.stream()
                .filter(notice -> notice.contains("departs from its journal"))
                .findFirst()
                .ifPresent(notice -> {
                    throw new AssertionError(notice);
                });
        if (hostStarts() < 2 && told.stream().noneMatch(notice -> notice.contains("resuming"))) {
            throw new AssertionError("the run was never resumed");
        }
        return this;
    }

    private History awaitCount(String what, Supplier<Integer> count, int expected) {
        try {
            await().atMost(LONGEST_WAIT)
                    .pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .pollInterval(Duration.ofMillis(20))
                    .dontCatchUncaughtExceptions()
                    .until(() -> hasEnded.getAsBoolean() || count.get() >= expected);
        } catch (ConditionTimeoutException e) {
            // Reported below, with the count.
        }
        int actual = count.get();
        if (actual != expected) {
            throw new AssertionError("expected " + expected + " " + what + ", but the journal has " + actual);
        }
        return this;
    }

    private JournalSummary read() {
        return new JournalSummary(store);
    }
}
