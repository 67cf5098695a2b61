package dev.offload.internal.runtime.client;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.Resident;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Backpressure;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.CommandQueue;
import dev.offload.internal.runtime.submission.Keys;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.ResidentVersion;
import dev.offload.internal.runtime.submission.Submission;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Residents as the program's threads use them. Its lock gives the calls that take residents their one order: a call finds
 * its versions, makes the next ones and is posted to the loop, all under it.
 */
final class ResidentCalls {
    private final TaskCalls owner;
    private final Resumer resumer;
    private final CommandQueue loop;
    private final Backpressure backpressure;
    private long lastFirstVersion;
    private volatile boolean failureNoticed;

    ResidentCalls(TaskCalls owner, Resumer resumer, CommandQueue loop, Backpressure backpressure) {
        this.owner = owner;
        this.resumer = resumer;
        this.loop = loop;
        this.backpressure = backpressure;
    }

    <T> Resident<T> create(T value) {
        Keyed keyed = MainCheckpoints.encode(owner.codec(), value, "resident");
        Key key = Keys.ofResident(keyed.identity());
        Payload formatOne = resumer.hasFormatOneKeys() ? owner.codec().encodeAsFormatOne(value) : null;
        ResidentVersion first =
                firstVersion(key, formatOne == null ? key : Keys.ofResident(formatOne), ArrayType.of(value));
        // It waits, because the host's cache cannot be full of what the loop has yet to put in it.
        loop.ask(done -> new Command.CreateResident(first, keyed.bytes(), done));
        awaitDiskIfFull();
        return new ResidentHandle<>(this, first);
    }

    /** Or a program could fill the heap faster than the disk empties it. */
    void awaitDiskIfFull() {
        if (backpressure.areResidentsOverBudget()) {
            loop.await("the disk", Command.AwaitStoredCopies::new);
        }
    }

    /** For a version that the checkpoint has kept. */
    Resident<?> restore(Key key, @Nullable ArrayType array) {
        ResidentVersion version = firstVersion(key, key, array);
        long bytes = resumer.inheritedCopies.sizeIfIntact(version.storedCopyName());
        if (bytes < 0) {
            throw new OffloadException("a resident in it is missing or damaged. Start over with --fresh");
        }
        loop.post(new Command.RestoreResident(version, bytes));
        return new ResidentHandle<>(this, version);
    }

    /** The program has been told of a failure, or has cancelled a task. */
    void onFailureNoticed() {
        failureNoticed = true;
    }

    ResidentHandle<?> handleOf(Resident<?> resident) {
        if (resident instanceof ResidentHandle<?> handle && equals(handle.owner)) {
            return handle;
        }
        throw new IllegalArgumentException("the resident belongs to another runtime");
    }

    synchronized ResidentVersion versionOf(ResidentHandle<?> handle) {
        ResidentVersion current = handle.current();
        if (current == null) {
            throw new IllegalStateException("the resident is closed");
        }
        if (failureNoticed) {
            // All that was called so far must have met the failure, so that every start goes back to the same version.
            failureNoticed = false;
            loop.ask(Command.Barrier::new);
        }
        ResidentVersion whole = handle.skipFailedWriters();
        if (whole.id() != current.id()) {
            loop.post(new Command.HoldVersion(whole));
            release(current);
        }
        return whole;
    }

    /** Moves the handles on to the versions that the call writes, and posts it, even if the journal has answered it. */
    synchronized void post(Submission submission, List<ResidentHandle<?>> handles) {
        boolean finished = submission.call().completion.outcome() instanceof Outcome.Value;
        List<ResidentVersion> stored = new ArrayList<>();
        for (int i = 0; i < handles.size(); i++) {
            ResidentVersion written = submission.arguments().residents().get(i).to();
            if (written != null) {
                handles.get(i).advanceTo(written);
                if (resumer.inheritedCopies.adopt(written.storedCopyName(), finished)) {
                    stored.add(written);
                }
            }
        }
        loop.post(new Command.SubmitWithResidents(submission, List.copyOf(stored)));
    }

    Object read(ResidentHandle<?> handle) {
        loop.requireRunning();
        ResidentVersion version = hold(handle);
        try {
            Call writer = version.writer();
            return requireNonNull(owner.codec().decode(writer == null ? fetch(version) : readWritten(version, writer)));
        } catch (CodecException e) {
            throw new OffloadException("the resident cannot be read: " + e.getMessage(), e);
        } finally {
            release(version);
        }
    }

    synchronized void close(ResidentHandle<?> handle) {
        Optional.ofNullable(handle.current()).ifPresent(this::release);
        handle.onClosed();
    }

    synchronized ResidentVersion hold(ResidentHandle<?> handle) {
        ResidentVersion version = versionOf(handle);
        loop.post(new Command.HoldVersion(version));
        return version;
    }

    void release(ResidentVersion version) {
        loop.post(new Command.ReleaseVersion(version));
    }

    void awaitStored(ResidentVersion version) {
        Optional.ofNullable(version.writer()).ifPresent(this::awaitSuccess);
        loop.<Boolean>await("a checkpoint", done -> new Command.StoreVersion(version, done));
    }

    private Payload readWritten(ResidentVersion version, Call writer) {
        awaitSuccess(writer);
        Key key = Keys.ofRead(version);
        Payload journalled =
                resumer.claimValue(key, "the read of a resident after " + writer.name, writer.earlierResult.position());
        if (journalled != null) {
            return journalled;
        }
        Payload value = fetch(version);
        long id = resumer.newId();
        loop.ask(done -> new Command.Note(id, key, value, done));
        return value;
    }

    private void awaitSuccess(Call writer) {
        new TaskHandle<>(writer, owner).awaitSuccess();
    }

    private Payload fetch(ResidentVersion version) {
        return loop.await("a resident", value -> new Command.ReadVersion(version, value));
    }

    private synchronized ResidentVersion firstVersion(Key key, Key formatOneKey, @Nullable ArrayType array) {
        return new ResidentVersion(--lastFirstVersion, key, formatOneKey, array, null);
    }
}
