package dev.offload.internal.runtime.client;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadException;
import dev.offload.Resident;
import dev.offload.internal.recovery.DataEvent;
import dev.offload.internal.recovery.DataEvent.OfVersion.What;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Key;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.Keyed;
import dev.offload.internal.runtime.command.Command;
import dev.offload.internal.runtime.loop.HostLoop;
import dev.offload.internal.runtime.loop.effects.EffectRunner;
import dev.offload.internal.runtime.loop.effects.HostVersionCache;
import dev.offload.internal.runtime.resume.Resumer;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Keys;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.runtime.submission.ResidentUse;
import dev.offload.internal.runtime.submission.ResidentVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Residents as the program's threads use them. Its lock gives the calls that take residents their one order: a call
 * finds its versions, makes the next ones and is posted to the loop, all under it.
 */
public final class ResidentCalls {
    private final CallOwner owner;
    private final Resumer resumer;
    private final HostLoop loop;
    private final HostVersionCache shelf;
    private long lastFirstVersion;
    private volatile boolean failureNoticed;

    ResidentCalls(CallOwner owner, Resumer resumer, HostLoop loop, HostVersionCache shelf) {
        this.owner = owner;
        this.resumer = resumer;
        this.loop = loop;
        this.shelf = shelf;
    }

    <T> Resident<T> create(T value) {
        Keyed keyed = MainCheckpoints.encode(owner.codec(), value, "resident");
        Payload encoded = keyed.bytes();
        Key key = Keys.ofResident(keyed.identity());
        Payload formatOne = resumer.hasFormatOneKeys() ? owner.codec().encodeAsFormatOne(value) : null;
        ResidentVersion first =
                firstVersion(key, formatOne == null ? key : Keys.ofResident(formatOne), ArrayType.of(value));
        // It waits, because the shelf cannot be full of what the loop has yet to put on it.
        loop.ask(dispatcher -> dispatcher.residents().create(first, encoded));
        awaitDiskIfFull();
        return new ResidentHandle<>(this, first);
    }

    /** Or a program could fill the heap faster than the disk empties it. */
    void awaitDiskIfFull() {
        if (shelf.isFull()) {
            loop.<Boolean>await(
                    "the disk", (dispatcher, done) -> shelf.snapshots.afterWrites(same -> done.complete(true)));
        }
    }

    /** For a version that the checkpoint of {@code main} has kept. */
    Resident<?> restore(Key key, @Nullable ArrayType array) {
        ResidentVersion version = firstVersion(key, key, array);
        long bytes = shelf.snapshots.sizeIfIntact(version.fileName());
        if (bytes < 0) {
            throw new OffloadException("a resident in it is missing or damaged. Start over with --fresh");
        }
        loop.tell(dispatcher -> dispatcher.residents().restore(version, bytes));
        return new ResidentHandle<>(this, version);
    }

    /** The program has been told of a failure, or has cancelled a task. */
    void onFailureNoticed() {
        failureNoticed = true;
    }

    public synchronized ResidentHandle<?> handleOf(Resident<?> resident) {
        if (resident instanceof ResidentHandle<?> handle && equals(handle.owner)) {
            return handle;
        }
        throw new IllegalArgumentException("the resident belongs to another runtime");
    }

    public synchronized ResidentVersion versionOf(ResidentHandle<?> handle) {
        ResidentVersion current = handle.current;
        if (current == null) {
            throw new IllegalStateException("the resident is closed");
        }
        if (failureNoticed) {
            // All that was called so far must have met the failure, so that every start goes back to the same version.
            failureNoticed = false;
            loop.ask(dispatcher -> {});
        }
        ResidentVersion whole = current;
        while (whole.isGivenUp()) {
            whole = requireNonNull(whole.previous);
        }
        if (!whole.equals(current)) {
            tell(whole, What.HELD);
            tell(current, What.RELEASED);
            handle.current = whole;
        }
        return whole;
    }

    /** Makes the versions that the call writes, and posts it, whether or not the journal has answered it. */
    synchronized void post(Call call, Arguments arguments) {
        List<ResidentVersion> stored = new ArrayList<>();
        for (int i = 0; i < arguments.residents().size(); i++) {
            ResidentUse use = arguments.residents().get(i);
            if (use.writes) {
                ResidentVersion to = use.from.next(call, i);
                use.to = to;
                use.handle.current = to;
                if (shelf.snapshots.adopt(to.fileName(), call.outcome instanceof Outcome.Value)) {
                    stored.add(to);
                }
            }
        }
        loop.post(new Command() {
            @Override
            public void runOn(EffectRunner dispatcher) {
                dispatcher.residents().onCalled(call, arguments, stored);
            }

            @Override
            public void abandon(Outcome.Stopped stopped) {
                call.abandon(stopped);
            }
        });
    }

    Object read(ResidentHandle<?> handle) {
        loop.requireRunning();
        ResidentVersion version = hold(handle);
        try {
            return requireNonNull(owner.codec().decode(version.writer == null ? fetch(version) : readWritten(version)));
        } catch (CodecException e) {
            throw new OffloadException("the resident cannot be read: " + e.getMessage(), e);
        } finally {
            release(version);
        }
    }

    synchronized void close(ResidentHandle<?> handle) {
        Optional.ofNullable(handle.current).ifPresent(this::release);
        handle.current = null;
    }

    synchronized ResidentVersion hold(ResidentHandle<?> handle) {
        ResidentVersion version = versionOf(handle);
        tell(version, What.HELD);
        return version;
    }

    void release(ResidentVersion version) {
        tell(version, What.RELEASED);
    }

    void awaitStored(ResidentVersion version) {
        awaitWriter(version);
        loop.await(
                "a checkpoint",
                (EffectRunner dispatcher, CompletableFuture<Payload> stored) ->
                        dispatcher.residents().store(version, stored));
    }

    private Payload readWritten(ResidentVersion version) {
        awaitWriter(version);
        Key key = Keys.ofRead(version);
        Call writer = requireNonNull(version.writer);
        Payload journalled =
                resumer.claimValue(key, "the read of a resident after " + writer.name, writer.resultPosition);
        if (journalled != null) {
            return journalled;
        }
        Payload value = fetch(version);
        long id = resumer.newId();
        loop.ask(dispatcher -> dispatcher.note(id, key, value));
        return value;
    }

    private void awaitWriter(ResidentVersion version) {
        if (version.writer != null) {
            new TaskHandle<>(version.writer, owner).awaitSuccess();
        }
    }

    private Payload fetch(ResidentVersion version) {
        return loop.await(
                "a resident", (dispatcher, value) -> dispatcher.residents().deliver(version, value));
    }

    private synchronized ResidentVersion firstVersion(Key key, Key formatOneKey, @Nullable ArrayType array) {
        return new ResidentVersion(--lastFirstVersion, key, formatOneKey, array, null);
    }

    private void tell(ResidentVersion version, What what) {
        loop.tell(dispatcher -> dispatcher.on(new DataEvent.OfVersion(version.id, what)));
    }
}
