package dev.offload.internal.testkit;

import static org.awaitility.Awaitility.await;

import dev.offload.internal.common.launch.Notice;
import dev.offload.internal.run.model.HostModel;
import dev.offload.internal.run.model.JournalCursor;
import dev.offload.internal.run.model.RankIncarnation;
import dev.offload.internal.store.JournalStorage;
import dev.offload.testkit.History;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.awaitility.core.ConditionTimeoutException;

/** A history that follows a store. Any thread may ask it. */
final class JournalHistory implements History {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    private final JournalCursor cursor;
    private final Supplier<List<Notice>> notices;
    private final BooleanSupplier hasEnded;

    JournalHistory(JournalStorage store, Supplier<List<Notice>> notices, BooleanSupplier hasEnded) {
        cursor = new JournalCursor(store, "");
        this.notices = notices;
        this.hasEnded = hasEnded;
    }

    @Override
    public int attempts(String method, int call) {
        return ask(host -> host.tasks
                .calledIds()
                .filter(id ->
                        host.tasks.callNumberOf(id) == call && ("." + host.tasks.methodOf(id)).endsWith("." + method))
                .mapToInt(host::lastAttemptNumberOf)
                .findFirst()
                .orElse(0));
    }

    @Override
    public int tasksCompleted() {
        return ask(
                host -> (int) host.tasks.calledIds().filter(host.results::has).count());
    }

    @Override
    public int ranksLost() {
        return countRanks(rank -> rank.state == RankIncarnation.State.LOST);
    }

    @Override
    public int ranksReplaced() {
        return countRanks(rank -> rank.replacement);
    }

    @Override
    public int rebuilds() {
        return ask(host -> (int) host.rebuilds);
    }

    @Override
    public int hostStarts() {
        return ask(HostModel::openings);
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
        List<String> again = ask(host -> host.tasks
                .calledIds()
                .filter(host.results::ranAgain)
                .mapToObj(host.tasks::callOf)
                .toList());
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

    private int countRanks(Predicate<RankIncarnation> test) {
        return ask(host -> (int) host.ranks.stream().filter(test).count());
    }

    /** No answer depends on whether the host is live. */
    private synchronized <T> T ask(Function<HostModel, T> question) {
        return question.apply(cursor.advance(false));
    }
}
