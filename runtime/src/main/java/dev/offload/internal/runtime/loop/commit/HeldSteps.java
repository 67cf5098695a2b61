package dev.offload.internal.runtime.loop.commit;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.RankId;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.runtime.data.DataJob;
import dev.offload.internal.runtime.data.DataThread;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.submission.Call;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the steps that wait for the data thread, and those that must follow them, so that the loop need not wait.
 *
 * <p>The coordinator goes on as soon as a task has returned, but the task's record must wait for its blob and its files.
 * So a later step is held too if it is about the same task, a task that depends on it, or the same rank. The first two
 * keep the journal in the order of cause and effect. The third keeps a rank's messages in order. Held steps join the
 * {@link Commit} in the order in which they came. Any other step joins it at once, as all do while nothing is held.
 */
public final class HeldSteps {
    /** What a step's order depends on. */
    public interface Task {
        long id();

        /** The calls whose results or versions it takes. */
        List<Call> awaited();
    }

    private static final class Held implements Step {
        final List<Consumer<Step>> parts = new ArrayList<>(2);
        final @Nullable Task task;
        final @Nullable RankId rank;

        /** Starts its job. Null if it has none. */
        @Nullable
        Runnable start;

        boolean startsLast;
        boolean ready = true;

        Held(@Nullable Task task, @Nullable RankId rank) {
            this.task = task;
            this.rank = rank;
        }

        @Override
        public void write(Entry entry) {
            parts.add(step -> step.write(entry));
        }

        @Override
        public void then(Runnable action) {
            parts.add(step -> step.then(action));
        }
    }

    private final Deque<Held> queue = new ArrayDeque<>();
    private final Deque<Held> unstarted = new ArrayDeque<>();
    private final Map<Long, Integer> countByTask = new HashMap<>();

    /** By number, so that a rank's replacement joins the journal after the rank has left it. */
    private final Map<Integer, Integer> countByRank = new HashMap<>();

    private final Commit commit;
    private final DataThread dataThread;
    private boolean journalTaken;

    public HeldSteps(Commit commit, DataThread dataThread) {
        this.commit = commit;
        this.dataThread = dataThread;
    }

    /** A step that follows those of the task, of the tasks that it awaits, and of the rank. */
    public Step about(@Nullable Task task, @Nullable RankId rank) {
        return !queue.isEmpty() && (isHeld(task) || isHeld(rank)) ? hold(task, rank) : commit;
    }

    public Step about(RankId rank) {
        return about(null, rank);
    }

    public boolean holdsStepOf(Task task) {
        return !queue.isEmpty() && countByTask.containsKey(task.id());
    }

    /** A step that follows all earlier ones. */
    public Step afterAll() {
        return afterAll(null, null);
    }

    /** The same, and later steps about the task or the rank follow it. */
    public Step afterAll(@Nullable Task task, @Nullable RankId rank) {
        return queue.isEmpty() ? commit : hold(task, rank);
    }

    /** A step that waits for a job. {@code fill} gives it its records and actions, from the job's result. */
    public <T> void afterJob(@Nullable Task task, @Nullable RankId rank, DataJob<T> job, BiConsumer<T, Step> fill) {
        Held held = holdForJob(task, rank);
        held.start = () -> dataThread.start(job, result -> {
            held.parts.add(step -> fill.accept(result, step));
            onReady(held);
        });
    }

    /** The same for a job that begins only when all earlier steps are committed. */
    public void afterJobOnRecords(Task task, DataJob<Boolean> job) {
        Held held = holdForJob(task, null);
        held.startsLast = true;
        held.start = () -> dataThread.start(job, done -> onReady(held));
    }

    /**
     * The same for a job that takes the journal over. No later job begins before it ends,
     * because a blob lives in the segment in which it was written.
     */
    public void afterJobWithJournal(DataJob<Boolean> job, Runnable action) {
        Held held = holdForJob(null, null);
        held.startsLast = true;
        held.then(action);
        held.start = () -> {
            JournalWriter journal = commit.detach();
            journalTaken = true;
            dataThread.start(job, done -> {
                journalTaken = false;
                commit.attach(journal);
                onReady(held);
            });
        };
    }

    /** Ends a cycle: commits, and starts the jobs that may begin. */
    public void commit() {
        commit.run();
        while (!unstarted.isEmpty() && mayStart(unstarted.element())) {
            requireNonNull(unstarted.remove().start).run();
        }
    }

    private boolean mayStart(Held held) {
        return !journalTaken && (!held.startsLast || held.equals(queue.peek()));
    }

    private boolean isHeld(@Nullable Task task) {
        return task != null
                && (countByTask.containsKey(task.id())
                        || task.awaited().stream().anyMatch(input -> countByTask.containsKey(input.id)));
    }

    private boolean isHeld(@Nullable RankId rank) {
        return rank != null && countByRank.containsKey(rank.number());
    }

    private Held holdForJob(@Nullable Task task, @Nullable RankId rank) {
        Held held = hold(task, rank);
        held.ready = false;
        unstarted.add(held);
        return held;
    }

    private Held hold(@Nullable Task task, @Nullable RankId rank) {
        Held held = new Held(task, rank);
        queue.add(held);
        count(held, 1);
        return held;
    }

    private void onReady(Held finished) {
        finished.ready = true;
        while (!queue.isEmpty() && queue.element().ready) {
            Held held = queue.remove();
            count(held, -1);
            held.parts.forEach(part -> part.accept(commit));
        }
    }

    private void count(Held held, int change) {
        if (held.task != null) {
            countByTask.merge(held.task.id(), change, HeldSteps::sumOrNone);
        }
        if (held.rank != null) {
            countByRank.merge(held.rank.number(), change, HeldSteps::sumOrNone);
        }
    }

    private static @Nullable Integer sumOrNone(int count, int change) {
        return count + change == 0 ? null : count + change;
    }
}
