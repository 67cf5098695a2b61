package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.recovery.DataEvent.OfVersion.What;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.data.DataJobs;
import dev.offload.internal.runtime.data.StoredCopies;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.loop.commit.Commit;
import dev.offload.internal.runtime.loop.commit.HeldSteps;
import dev.offload.internal.runtime.loop.commit.ProgressMark;
import dev.offload.internal.runtime.loop.commit.Step;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.Submission;
import java.util.function.BiConsumer;

/** Does what the program's threads ask. */
final class CommandRunner implements Command.Handler {
    private final Commit commit;
    private final HeldSteps steps;
    private final DataJobs jobs;
    private final StoredCopies storedCopies;
    private final Submissions submissions;
    private final ResidentEffects residents;
    private final PoolEffects pool;
    private final ProgressMark progress;

    CommandRunner(
            EffectContext context,
            StoredCopies storedCopies,
            Submissions submissions,
            ResidentEffects residents,
            PoolEffects pool,
            ProgressMark progress) {
        this.storedCopies = storedCopies;
        this.submissions = submissions;
        this.residents = residents;
        this.pool = pool;
        this.progress = progress;
        commit = context.commit();
        steps = context.steps();
        jobs = context.jobs();
    }

    @Override
    public void onSubmit(Submission submission) {
        submissions.submitAdmitted(new TaskState(submission));
    }

    @Override
    public void onSubmitWithResidents(Command.SubmitWithResidents command) {
        residents.submit(command.submission(), command.stored());
    }

    @Override
    public void onDemand(Command.Demand command) {
        submissions.demand(command.call());
    }

    @Override
    public void onCancel(Command.Cancel command) {
        submissions.cancel(command.call(), command.interrupt());
    }

    @Override
    public void onNote(Command.Note command) {
        BiConsumer<Stored, Step> record = (stored, step) -> {
            step.write(new Entry.Noted(command.id(), command.key(), stored));
            step.then(() -> command.done().complete(true));
        };
        if (JournalWriter.fitsRecord(command.value())) {
            record.accept(new Stored.Inline(command.value()), commit);
        } else {
            steps.afterJob(null, null, jobs.writeBlob(command.value()), record);
        }
    }

    @Override
    public void onCheckpoint(Command.Checkpoint command) {
        steps.afterJobWithJournal(jobs.writeCheckpoint(command), () -> {
            storedCopies.keep(command.storedCopies());
            progress.tell();
            command.done().complete(true);
        });
    }

    @Override
    public void onBarrier(Command.Barrier command) {
        steps.afterAll().then(() -> command.done().complete(true));
    }

    @Override
    public void onFinish(Command.Finish command) {
        Step step = steps.afterAll();
        step.write(new Entry.Finished());
        step.then(() -> {
            storedCopies.onFinished();
            command.done().complete(true);
        });
    }

    @Override
    public void onGiveOrder(Command.GiveOrder command) {
        pool.order(command.order(), command.done());
    }

    @Override
    public void onCreateResident(Command.CreateResident command) {
        residents.create(command.first(), command.value());
        commit.then(() -> command.done().complete(true));
    }

    @Override
    public void onRestoreResident(Command.RestoreResident command) {
        residents.restore(command.version(), command.bytes());
    }

    @Override
    public void onHoldVersion(Command.HoldVersion command) {
        residents.tell(command.version(), What.HELD);
    }

    @Override
    public void onReleaseVersion(Command.ReleaseVersion command) {
        residents.tell(command.version(), What.RELEASED);
    }

    @Override
    public void onReadVersion(Command.ReadVersion command) {
        residents.read(command.version(), command.value());
    }

    @Override
    public void onStoreVersion(Command.StoreVersion command) {
        residents.store(command.version(), command.done());
    }

    @Override
    public void onAwaitStoredCopies(Command.AwaitStoredCopies command) {
        steps.afterAll()
                .then(() -> storedCopies.afterWrites(() -> command.done().complete(true)));
    }
}
