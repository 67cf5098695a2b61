package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.SpareChunks;
import dev.offload.internal.runtime.data.DataJobs;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.ProgressMark;
import dev.offload.internal.runtime.loop.commit.ResultBacklog;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.protocol.StagedFile;
import dev.offload.internal.runtime.resume.Staleness;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.List;
import java.util.function.BiConsumer;

/** Journals what attempts yield: results, failures and saves. Blobs and output files go to the data thread first. */
final class OutcomeEffects implements OutcomeEffect.Handler {
    private final TaskTable tasks;
    private final Commit commit;
    private final HeldSteps steps;
    private final ResultBacklog backlog;
    private final DataJobs jobs;
    private final RankPort ranks;
    private final FaultPoints faults;
    private final Staleness staleness;
    private final TaskEndings endings;
    private final FileRecords files;
    private final ProgressMark progress;

    OutcomeEffects(
            EffectContext context, EffectParts parts, TaskEndings endings, FileRecords files, ProgressMark progress) {
        this.endings = endings;
        this.files = files;
        this.progress = progress;
        tasks = context.tasks();
        commit = context.commit();
        steps = context.steps();
        backlog = context.backlog();
        jobs = context.jobs();
        ranks = context.ranks();
        faults = parts.faults();
        staleness = parts.resumer().staleness;
    }

    @Override
    public void onComplete(OutcomeEffect.Complete effect) {
        complete(tasks.get(effect.task()), effect.rank(), effect.elapsedNanos(), effect.result());
    }

    @Override
    public void onCompleteGang(OutcomeEffect.CompleteGang effect) {
        List<Result> members = effect.results();
        Result asList = new Result(
                Codec.listOf(members.stream().map(Result::value).toList()),
                members.stream()
                        .flatMap(member -> member.outputFiles().stream())
                        .toList(),
                members.stream().mapToLong(Result::digest).reduce(0, (sum, digest) -> 31 * sum + digest));
        complete(tasks.get(effect.task()), effect.rank(), effect.elapsedNanos(), asList);
    }

    @Override
    public void onFail(OutcomeEffect.Fail effect) {
        TaskState task = tasks.get(effect.task());
        Call call = task.call;
        Outcome outcome = effect.failure().accept(new FailureOutcome(call, effect, tasks, ranks));
        if (outcome instanceof Outcome.Failed failed && failed.task == call.id) {
            Step step = steps.about(task, null);
            files.onFailed(task).forEach(step::write);
            step.write(new Entry.Failed(call.id, call.key, failed.failure));
            endings.end(task, outcome);
        } else {
            endings.drop(task, outcome);
        }
    }

    @Override
    public void onSave(OutcomeEffect.Save effect) {
        save(tasks.get(effect.task()), effect.progress(), effect.rank(), effect.attempt());
    }

    @Override
    public void onCheckpointGang(OutcomeEffect.CheckpointGang effect) {
        save(tasks.get(effect.task()), Codec.listOf(effect.parts()), effect.rank(), effect.attempt());
    }

    @Override
    public void onRetry(OutcomeEffect.Retry effect) {
        endAttempt(tasks.get(effect.task()), new Entry.Retried(effect.task(), effect.rank()), true);
    }

    @Override
    public void onReplay(OutcomeEffect.Replay effect) {
        endAttempt(tasks.get(effect.task()), new Entry.Replayed(effect.task(), effect.rank(), effect.charged()), false);
    }

    private void complete(TaskState task, RankId rank, long elapsedNanos, Result result) {
        Call call = task.call;
        if (call.isRebuild()) {
            steps.about(task, null)
                    .write(new Entry.Completed(call.id, call.key, rank, elapsedNanos, new Stored.NotKept(0), 0));
            end(task, rank, Payload.EMPTY);
            return;
        }
        if (faults != FaultPoints.NONE) {
            faults.pass(FaultPoint.BEFORE_JOURNAL, subjectOf(task, rank));
        }
        if (call.earlierResult.unkeptDigest() != 0) {
            staleness.onRecomputed(call, result.digest());
        }
        List<Entry.OfFile> fileRecords = placeFiles(task, result.outputFiles());
        Payload value = result.value();
        if (call.options.keepResult() && !JournalWriter.fitsRecord(value)) {
            steps.afterJob(
                    task,
                    null,
                    jobs.writeBlob(value),
                    (blob, step) -> recordResult(step, task, rank, elapsedNanos, blob, fileRecords));
        } else {
            Stored stored = call.options.keepResult() ? new Stored.Inline(value) : new Stored.NotKept(result.digest());
            recordResult(steps.about(task, null), task, rank, elapsedNanos, stored, fileRecords);
        }
        // Any other attempt that is still being sent was recalled, so its rank will not look at the bytes.
        if (!task.arguments().writes()) {
            SpareChunks.recycle(task.arguments().plain());
        }
        end(task, rank, value);
    }

    /** A result's steps are not about its rank, which goes on with other tasks meanwhile. */
    private void end(TaskState task, RankId rank, Payload result) {
        if (steps.holdsStepOf(task)) {
            backlog.add(rank, result, steps.about(task, null));
        }
        endings.end(task, new Outcome.Value(result, task.lastAttempt));
    }

    /** Has the task's later steps wait until its output files are in place, and returns the records of its files. */
    private List<Entry.OfFile> placeFiles(TaskState task, List<Payload> outputFiles) {
        if (outputFiles.isEmpty() && task.children == null) {
            return List.of();
        }
        List<StagedFile> staged = outputFiles.stream().map(StagedFile::unpack).toList();
        if (staged.isEmpty()) {
            // Its records name its children's files, which may still be on their way.
            steps.afterAll(task, null);
        } else {
            steps.afterJob(task, null, jobs.placeOutputFiles(task.call, staged), (done, step) -> {});
        }
        return files.onCompleted(task, staged);
    }

    private void recordResult(
            Step step, TaskState task, RankId rank, long elapsedNanos, Stored stored, List<Entry.OfFile> fileRecords) {
        Call call = task.call;
        int outputs = 0;
        if (!fileRecords.isEmpty()) {
            fileRecords.forEach(step::write);
            outputs = FileRecords.countOutputs(fileRecords);
        }
        step.write(new Entry.Completed(call.id, call.key, rank, elapsedNanos, stored, outputs));
        if (call.options.keepResult()) {
            progress.addTo(step);
        }
        if (faults != FaultPoints.NONE) {
            step.then(() -> faults.pass(FaultPoint.AFTER_JOURNAL, subjectOf(task, rank)));
        }
    }

    private void save(TaskState task, Payload save, RankId rank, long attempt) {
        task.save = save;
        task.gangInputs = null;
        BiConsumer<Stored, Step> record = (stored, step) -> {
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
        };
        if (JournalWriter.fitsRecord(save)) {
            record.accept(new Stored.Inline(save), steps.about(task, rank));
        } else {
            steps.afterJob(task, rank, jobs.writeBlob(save), record);
        }
    }

    private void endAttempt(TaskState task, Entry record, boolean retry) {
        steps.about(task, null).write(record);
        if (task.children != null) {
            task.children.onAttemptOver(retry);
        }
    }

    private static FaultPoints.Subject subjectOf(TaskState task, RankId rank) {
        return new FaultPoints.Subject(task.call.method.declared.name(), task.call.ordinal, task.lastAttempt, rank);
    }
}
