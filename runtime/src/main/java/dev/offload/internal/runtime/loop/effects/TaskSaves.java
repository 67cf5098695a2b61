package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.Location;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.ValueBytes;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.data.DataJobs;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.ProgressMark;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.stored.LocatedValue;
import dev.offload.internal.runtime.stored.References;
import dev.offload.internal.runtime.submission.HostValueIds;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Journals the saves of tasks. A large one is a value in a store, and gets its record once the run's folder has it. */
final class TaskSaves {
    /** The large saves that have their records. */
    private final Set<Long> recorded = new HashSet<>();

    private final List<Runnable> awaitingPending = new ArrayList<>();
    private final Commit commit;
    private final HeldSteps steps;
    private final DataJobs jobs;
    private final RankPort ranks;
    private final ValueStores values;
    private final HostValueIds ids;
    private final ProgressMark progress;
    private int pending;

    TaskSaves(EffectContext context, EffectParts parts, ValueStores values, ProgressMark progress) {
        this.values = values;
        this.progress = progress;
        commit = context.commit();
        steps = context.steps();
        jobs = context.jobs();
        ranks = context.ranks();
        ids = parts.valueIds();
    }

    void save(TaskState task, Payload save, RankId rank, long attempt) {
        if (References.isPacked(save)) {
            saveStored(task, References.unpack(save), rank, attempt);
            return;
        }
        task.save = save;
        task.gangInputs = null;
        long superseded = task.storedSave;
        task.storedSave = 0;
        if (JournalWriter.fitsRecord(save)) {
            record(steps.about(task, rank), task, new Stored.Inline(save), rank, attempt);
        } else {
            steps.afterJob(task, rank, jobs.writeBlob(save), (blob, step) -> record(step, task, blob, rank, attempt));
        }
        release(superseded);
    }

    /** For a task with a large save of an earlier start. Returns what the coordinator must hear before it is submitted. */
    DataEvent inherit(TaskState task) {
        ValueBytes save = requireNonNull(task.inheritedSave);
        task.inheritedSave = null;
        task.storedSave = ids.next();
        recorded.add(task.storedSave);
        values.files.adopt(task.storedSave, save.id());
        return new DataEvent.Created(task.storedSave, new Location(save, List.of(), true));
    }

    /** Null unless the task's last save is large. If that is lost, the task starts over. */
    @Nullable
    LocatedValue locate(TaskState task) {
        return task.storedSave == 0 ? null : values.locate(task.storedSave);
    }

    boolean isRecorded(long value) {
        return recorded.contains(value);
    }

    /** Nobody waits any more for a save that is on its way. */
    void onAttemptOver(TaskState task) {
        task.pendingSave = 0;
    }

    /** {@code resumable} says that a resumed run may still want its save. */
    void onEnded(TaskState task, boolean resumable) {
        task.pendingSave = 0;
        if (resumable && task.storedSave != 0) {
            values.files.keepForResume(task.storedSave);
        }
        release(task.storedSave);
        task.storedSave = 0;
    }

    /** Runs the action once the saves that have been reported have their steps. */
    void afterPending(Runnable action) {
        if (pending == 0) {
            action.run();
        } else {
            awaitingPending.add(action);
        }
    }

    private void saveStored(TaskState task, Location sealed, RankId rank, long attempt) {
        long value = ids.next();
        task.pendingSave = value;
        pending++;
        values.create(value, sealed);
        values.waiters.want(
                value,
                values.ifResumable(DataEvent.Purpose.SAVE),
                stored -> {
                    if (task.pendingSave == value) {
                        long superseded = task.storedSave;
                        task.storedSave = value;
                        task.save = null;
                        recorded.add(value);
                        record(steps.about(task, rank), task, References.referenceOf(stored.bytes()), rank, attempt);
                        release(superseded);
                    } else {
                        values.release(value);
                    }
                    if (--pending == 0) {
                        awaitingPending.forEach(Runnable::run);
                        awaitingPending.clear();
                    }
                },
                reason -> {
                    throw new IllegalStateException("a save is never given up: its loss ends the host");
                });
    }

    private void record(Step step, TaskState task, Stored stored, RankId rank, long attempt) {
        step.write(new Entry.Saved(task.call.id, task.call.key, stored));
        progress.addTo(step);
        step.then(() -> {
            if (task.savedAs != null) {
                commit.discard(task.savedAs);
            }
            task.savedAs = stored;
            // If a cancellation has overtaken this, the rank's next task would take the signal for its own.
            if (task.outcome == null) {
                ranks.signalsTo(rank).saved(attempt);
            }
        });
    }

    private void release(long save) {
        if (save != 0) {
            recorded.remove(save);
            values.release(save);
        }
    }
}
