package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.MemberReport.CheckpointPart;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.RankReport;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.data.DataJobs;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.ProgressMark;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.protocol.TaskPlan;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.References;
import dev.offload.internal.runtime.submission.HostValueIds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Journals saves and gang checkpoints. What is large in them is a value in a store, and they get their records once the
 * run's folder has all of those.
 */
final class TaskSaves {
    /** What an attempt starts from. Its parts are those of a {@link TaskSave}. */
    record Start(@Nullable Payload small, Map<Integer, LocatedValue> large) {
        static final Start NONE = new Start(null, Map.of());
    }

    private static final Payload NULL = Payload.of(new byte[] {Codec.NULL_TAG});
    private static final Thrown LOST = new Thrown("was lost", "", "", "");

    /** The values of the saves that have their records. */
    private final Set<Long> recorded = new HashSet<>();

    /** The values that are being written, each with whether the run could do without it. */
    private final Map<Long, BooleanSupplier> unwritten = new HashMap<>();

    private final List<Runnable> awaitingPending = new ArrayList<>();
    private final EventFeed feed;
    private final Commit commit;
    private final HeldSteps steps;
    private final DataJobs jobs;
    private final RankPort ranks;
    private final ValueStores values;
    private final HostValueIds ids;
    private final ProgressMark progress;
    private int pending;
    private long savesTaken;

    TaskSaves(EffectContext context, EffectParts parts, ValueStores values, ProgressMark progress) {
        this.values = values;
        this.progress = progress;
        feed = context.feed();
        commit = context.commit();
        steps = context.steps();
        jobs = context.jobs();
        ranks = context.ranks();
        ids = parts.valueIds();
    }

    void save(TaskState task, Payload progress, RankId rank, long attempt) {
        savesTaken++;
        boolean stored = References.isPacked(progress);
        TaskSave save = new TaskSave(stored ? null : progress);
        save.waiters.add(new TaskSave.Waiter(rank, attempt));
        begin(task, save, stored ? Map.of(TaskPlan.Large.WHOLE, References.unpack(progress)) : Map.of(), rank);
    }

    /** The coordinator passes over the save of a task that was cancelled, and cannot see that it is in a store. */
    void onReported(RankReport.Saved report) {
        long before = savesTaken;
        feed.on(report);
        if (savesTaken == before && References.isPacked(report.progress())) {
            Location unwanted = References.unpack(report.progress());
            values.order(
                    unwanted.stores().get(0),
                    store -> store.free(unwanted.bytes().id()));
        }
    }

    void checkpoint(TaskState gang, List<CheckpointPart> parts) {
        TaskSave save = new TaskSave(Codec.listOf(parts.stream()
                .map(part -> part.large() == null ? part.part() : NULL)
                .toList()));
        Map<Integer, Location> sealed = new TreeMap<>();
        for (int member = 0; member < parts.size(); member++) {
            CheckpointPart part = parts.get(member);
            if (part.large() != null) {
                sealed.put(member, part.large());
            }
            if (part.reason() != CheckpointPart.Reason.YIELD) {
                save.waiters.add(new TaskSave.Waiter(part.rank(), part.attempt()));
            }
        }
        begin(gang, save, sealed, parts.get(0).rank());
    }

    /** Tells the coordinator of the values of a save that an earlier start has left. */
    void inherit(TaskSave save) {
        save.large.forEach((member, bytes) -> {
            long value = ids.next();
            save.values.put(member, value);
            recorded.add(value);
            values.files.adopt(value, bytes.id());
            feed.on(new DataEvent.Created(value, new Location(bytes, List.of(), true)));
        });
    }

    /**
     * The newest save of which nothing is lost. A gang that is resized reads its checkpoint from the stores while that is
     * still being written.
     */
    Start startOf(TaskState task) {
        Start start = locate(task.pendingSave);
        return start.equals(Start.NONE) ? locate(task.save) : start;
    }

    /** Returns whether the run can do without the value. */
    boolean onLost(long value) {
        if (unwritten.getOrDefault(value, () -> false).getAsBoolean()) {
            values.waiters.onGivenUp(value, LOST);
            return true;
        }
        return recorded.contains(value);
    }

    /** Nobody waits any more for a save that is on its way. */
    void onAttemptOver(TaskState task) {
        if (task.pendingSave != null && task.call.options.gang() != null) {
            task.pendingSave.waiters.clear();
        } else {
            dropPending(task);
        }
    }

    /** {@code resumable} says that a resumed run may still want its save. */
    void onEnded(TaskState task, boolean resumable) {
        dropPending(task);
        if (resumable && task.save != null) {
            task.save.values.values().forEach(values.files::keepForResume);
        }
        release(task.save);
        task.save = null;
    }

    /** Runs the action once the saves that have been reported have their steps. */
    void afterPending(Runnable action) {
        if (pending == 0) {
            action.run();
        } else {
            awaitingPending.add(action);
        }
    }

    private void begin(TaskState task, TaskSave save, Map<Integer, Location> sealed, RankId rank) {
        dropPending(task);
        if (sealed.isEmpty()) {
            record(task, save, rank);
            return;
        }
        task.pendingSave = save;
        save.unwritten = sealed.size();
        pending++;
        sealed.forEach((member, location) -> {
            long value = ids.next();
            save.large.put(member, location.bytes());
            save.values.put(member, value);
            unwritten.put(value, () -> task.call.options.gang() != null || !save.equals(task.pendingSave));
            values.create(value, location);
            values.waiters.want(
                    value,
                    values.ifResumable(DataEvent.Purpose.SAVE),
                    stored -> onWriteOver(task, save, value, rank),
                    reason -> {
                        giveUp(task, save);
                        onWriteOver(task, save, value, rank);
                    });
        });
    }

    /** The gang goes on, and its checkpoint before this one stays the last. */
    private void giveUp(TaskState gang, TaskSave save) {
        if (save.equals(gang.pendingSave)) {
            dropPending(gang);
            steps.afterAll(gang, null).then(() -> confirm(gang, save));
        }
    }

    private void onWriteOver(TaskState task, TaskSave save, long value, RankId rank) {
        unwritten.remove(value);
        if (--save.unwritten > 0) {
            return;
        }
        if (save.equals(task.pendingSave)) {
            task.pendingSave = null;
            record(task, save, rank);
        }
        if (--pending == 0) {
            awaitingPending.forEach(Runnable::run);
            awaitingPending.clear();
        }
    }

    private void record(TaskState task, TaskSave save, RankId rank) {
        Payload small = save.small;
        if (small == null || JournalWriter.fitsRecord(small)) {
            write(
                    steps.about(task, rank),
                    task,
                    save,
                    save.recordWith(small == null ? null : new Stored.Inline(small)));
        } else {
            steps.afterJob(
                    task, rank, jobs.writeBlob(small), (blob, step) -> write(step, task, save, save.recordWith(blob)));
        }
        release(task.save);
        task.save = save;
        recorded.addAll(save.values.values());
    }

    private void write(Step step, TaskState task, TaskSave save, Stored stored) {
        step.write(new Entry.Saved(task.call.id, task.call.key, stored));
        progress.addTo(step);
        step.then(() -> {
            if (task.savedAs != null) {
                commit.discard(task.savedAs);
            }
            task.savedAs = stored;
            confirm(task, save);
        });
    }

    private void confirm(TaskState task, TaskSave save) {
        // If a cancellation has overtaken this, the rank's next task would take the signal for its own.
        if (task.outcome == null) {
            // A gang's record waits for its blob, and holds back the release of only one member.
            save.waiters.stream()
                    .filter(waiter -> ranks.holds(waiter.rank()))
                    .forEach(waiter -> ranks.signalsTo(waiter.rank()).saved(waiter.attempt()));
        }
    }

    private Start locate(@Nullable TaskSave save) {
        if (save == null) {
            return Start.NONE;
        }
        Map<Integer, LocatedValue> large = new TreeMap<>();
        for (Map.Entry<Integer, Long> value : save.values.entrySet()) {
            LocatedValue located = values.locate(value.getValue());
            if (located == null) {
                return Start.NONE;
            }
            large.put(value.getKey(), located);
        }
        return new Start(save.small, large);
    }

    private void dropPending(TaskState task) {
        release(task.pendingSave);
        task.pendingSave = null;
    }

    private void release(@Nullable TaskSave save) {
        if (save != null) {
            for (long value : save.values.values()) {
                recorded.remove(value);
                values.release(value);
            }
        }
    }
}
