package dev.offload.internal.runtime.submission;

import dev.offload.internal.recovery.Order;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Key;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** What a program's thread asks of the host's loop. A {@code done} is completed once the journal has what was asked. */
public sealed interface Command
        permits Submission,
                Command.SubmitWithResidents,
                Command.Demand,
                Command.Cancel,
                Command.Note,
                Command.Checkpoint,
                Command.Barrier,
                Command.Finish,
                Command.GiveOrder,
                Command.CreateResident,
                Command.RestoreResident,
                Command.HoldVersion,
                Command.ReleaseVersion,
                Command.ReadVersion,
                Command.StoreVersion,
                Command.AwaitStoredCopies {
    interface Handler {
        void onSubmit(Submission submission);

        void onSubmitWithResidents(SubmitWithResidents command);

        void onDemand(Demand command);

        void onCancel(Cancel command);

        void onNote(Note command);

        void onCheckpoint(Checkpoint command);

        void onBarrier(Barrier command);

        void onFinish(Finish command);

        void onGiveOrder(GiveOrder command);

        void onCreateResident(CreateResident command);

        void onRestoreResident(RestoreResident command);

        void onHoldVersion(HoldVersion command);

        void onReleaseVersion(ReleaseVersion command);

        void onReadVersion(ReadVersion command);

        void onStoreVersion(StoreVersion command);

        void onAwaitStoredCopies(AwaitStoredCopies command);
    }

    void accept(Handler handler);

    /** Called if the host stops first, so that nobody waits for the command's call for ever. */
    default void abandon(Outcome.Stopped stopped) {}

    /** Comes even if the journal has answered the call. {@code stored} are the outputs that have stored copies. */
    record SubmitWithResidents(Submission submission, List<ResidentVersion> stored) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onSubmitWithResidents(this);
        }

        @Override
        public void abandon(Outcome.Stopped stopped) {
            submission.abandon(stopped);
        }
    }

    /** Run the call if it is dormant. */
    record Demand(Call call) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onDemand(this);
        }

        @Override
        public void abandon(Outcome.Stopped stopped) {
            call.completion.complete(stopped);
        }
    }

    record Cancel(Call call, boolean interrupt) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onCancel(this);
        }

        @Override
        public void abandon(Outcome.Stopped stopped) {
            call.completion.complete(stopped);
        }
    }

    /** Journal a value of {@code main}. */
    record Note(long id, Key key, Payload value, CompletableFuture<Boolean> done) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onNote(this);
        }
    }

    /** Start the journal anew, from this state of {@code main} and the stored copies that it names. */
    record Checkpoint(long nextId, Payload state, Set<String> storedCopies, CompletableFuture<Boolean> done)
            implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onCheckpoint(this);
        }
    }

    /** Is done when the earlier commands are in the journal, and their outcomes so far are published. */
    record Barrier(CompletableFuture<Boolean> done) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onBarrier(this);
        }
    }

    /** The program has no more calls. */
    record Finish(CompletableFuture<Boolean> done) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onFinish(this);
        }
    }

    /** Is done when the order is carried out, and fails if it cannot be. */
    record GiveOrder(Order order, CompletableFuture<Boolean> done) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onGiveOrder(this);
        }
    }

    record CreateResident(ResidentVersion first, Payload value, CompletableFuture<Boolean> done) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onCreateResident(this);
        }
    }

    /** For a version of which the checkpoint has kept a stored copy. */
    record RestoreResident(ResidentVersion version, long bytes) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onRestoreResident(this);
        }
    }

    /** The program needs the version until it releases it. */
    record HoldVersion(ResidentVersion version) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onHoldVersion(this);
        }
    }

    record ReleaseVersion(ResidentVersion version) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onReleaseVersion(this);
        }
    }

    record ReadVersion(ResidentVersion version, CompletableFuture<Payload> value) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onReadVersion(this);
        }
    }

    /** Is done when the version has a stored copy. */
    record StoreVersion(ResidentVersion version, CompletableFuture<Boolean> done) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onStoreVersion(this);
        }
    }

    /** Is done when the stored copies that were begun before it are written. */
    record AwaitStoredCopies(CompletableFuture<Boolean> done) implements Command {
        @Override
        public void accept(Handler handler) {
            handler.onAwaitStoredCopies(this);
        }
    }
}
