package dev.offload.internal.runtime.host;

import dev.offload.OffloadException;
import dev.offload.internal.launch.Tally;
import dev.offload.internal.runtime.codec.Payload;
import dev.offload.internal.runtime.journal.Entry;
import dev.offload.internal.runtime.journal.Key;
import dev.offload.internal.runtime.journal.PastRun;
import dev.offload.internal.runtime.journal.PastTask;
import dev.offload.internal.runtime.journal.Stored;
import dev.offload.internal.runtime.wire.CallName;
import dev.offload.internal.runtime.wire.CallOptions;
import dev.offload.internal.settings.Setting;
import dev.offload.internal.settings.Settings;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gives each call its id, and answers it from the journal if an earlier start finished it. Safe for many threads. */
final class Resumer {
    private final PastRun past;
    private final Settings settings;
    private final Notices notices;
    private final Tally tally;
    private final AtomicLong nextId;
    private final AtomicBoolean damageTold = new AtomicBoolean();
    private final AtomicBoolean departureTold = new AtomicBoolean();
    private final AtomicBoolean changedOutputTold = new AtomicBoolean();
    private volatile boolean resuming;
    private volatile @Nullable Payload checkpoint;
    private volatile boolean checkpointIgnored;
    private volatile boolean idleSinceCheckpoint = true;

    Resumer(HostParts parts) {
        this(parts.past(), parts.settings(), parts.notices(), parts.tally());
    }

    Resumer(PastRun past, Settings settings, Notices notices, Tally tally) {
        this.tally = tally;
        this.past = past;
        this.settings = settings;
        this.notices = notices;
        nextId = new AtomicLong(past.nextId());
        resuming = past.hasCalls();
        if (!past.damage().isEmpty()) {
            tellDamage(past.damage().get(0) + (past.damage().size() > 1 ? ", and more" : ""));
        }
        checkpoint = past.checkpoint().map(this::load).orElse(null);
        checkpointIgnored = checkpoint != null;
        if (past.finished()) {
            notices.note("this run has finished before, so its tasks are answered from the journal."
                    + " To compute them again, start it with --fresh.");
        } else if (resuming || checkpoint != null) {
            notices.note("resuming from the journal");
        }
    }

    /** The call comes back with an outcome, or dormant, or else ready to be submitted. */
    Call identify(CalledMethod method, CallName name, CallOptions options, Arguments arguments) {
        Key key = Keys.ofCall(null, method, options, arguments);
        return callFor(claim(key, name), key, method, name, options, arguments);
    }

    /** The same for a call that a task makes, of which a miss says nothing about {@code main}. */
    Call identifyChild(Key key, CalledMethod method, CallName name, CallOptions options, Arguments arguments) {
        return callFor(resuming ? past.claim(key) : null, key, method, name, options, arguments);
    }

    private Call callFor(
            @Nullable PastTask earlier,
            Key key,
            CalledMethod method,
            CallName name,
            CallOptions options,
            Arguments arguments) {
        Call call = new Call(earlier == null ? newId() : earlier.id(), key, method, name, options, arguments);
        if (earlier != null) {
            adopt(call, earlier);
        }
        return call;
    }

    /** What {@code main} noted under this key in an earlier start, if that is intact. */
    @Nullable
    Payload claimValue(Key key, String name) {
        // A value whose blob is lost may have been replaced by a later start.
        for (PastTask earlier = claim(key, name); earlier != null; earlier = claim(key, name)) {
            Payload value = earlier.outcome() instanceof Entry.Noted noted ? load(noted.value()) : null;
            if (value != null) {
                return value;
            }
        }
        return null;
    }

    /** When an earlier start handed this call out, as a number that orders hand-outs; or -1. */
    long claimHandOut(Call call) {
        PastTask earlier = resuming ? past.claim(Keys.ofHandOut(call)) : null;
        return earlier == null ? -1 : earlier.id();
    }

    boolean hasFormatOneKeys() {
        return false;
    }

    long newId() {
        return nextId.getAndIncrement();
    }

    Optional<Payload> restore() {
        checkpointIgnored = false;
        return Optional.ofNullable(checkpoint);
    }

    /**
     * Forgets the past, and returns the first id that counts from now on. Empty if the state is the one just restored:
     * storing that again would throw away all that was done since.
     */
    OptionalLong onCheckpoint(Payload state) {
        Payload restored = checkpoint;
        if (idleSinceCheckpoint
                && restored != null
                && Arrays.deepEquals(restored.chunks().toArray(), state.chunks().toArray())) {
            return OptionalLong.empty();
        }
        checkpoint = null;
        checkpointIgnored = false;
        close();
        return OptionalLong.of(nextId.get());
    }

    void close() {
        resuming = false;
        past.close();
    }

    private @Nullable PastTask claim(Key key, Object name) {
        if (idleSinceCheckpoint) {
            idleSinceCheckpoint = false;
        }
        PastTask earlier = resuming ? past.claim(key) : null;
        if (earlier == null && checkpointIgnored) {
            onDeparture(name + " is not in the journal, which begins at a checkpoint that main has not restored");
        } else if (earlier == null && resuming && past.unclaimedOutcomes() > 0) {
            onDeparture(name + " is not in the journal, while " + past.unclaimedOutcomes()
                    + " finished results there are unclaimed. If main uses random numbers or the time, take them"
                    + " through runtime.once");
        }
        return earlier;
    }

    private void onDeparture(String detail) {
        if (damageTold.get()) {
            return; // Calls are missing from a damaged journal, and the user knows.
        }
        String message = "the resumed run departs from its journal: " + detail + ".";
        if (settings.isOn(Setting.STRICT_RESUME)) {
            throw new OffloadException(message);
        }
        if (departureTold.compareAndSet(false, true)) {
            notices.warn(message);
        }
    }

    private void adopt(Call call, PastTask earlier) {
        call.history = earlier.history();
        call.lastAttempt = earlier.history().attempts();
        if (earlier.outcome() instanceof Entry.Completed completed && hasItsFiles(earlier, completed)) {
            call.dormant = completed.result() instanceof Stored.NotKept;
            Payload result = call.dormant ? null : load(completed.result());
            if (result != null) {
                answer(call, new Outcome.Value(result));
            }
        } else if (earlier.outcome() instanceof Entry.Failed failed && !settings.isOn(Setting.RETRY_FAILED)) {
            answer(call, new Outcome.Failed(call.id, failed.failure()));
        } else if (earlier.save() != null) {
            call.savedAs = earlier.save();
            call.save = load(earlier.save());
        }
    }

    private void answer(Call call, Outcome outcome) {
        tally.increment(outcome instanceof Outcome.Value ? Tally.Count.ANSWERED : Tally.Count.FAILED_BEFORE);
        call.settle(outcome);
        call.published.complete(outcome);
    }

    private boolean hasItsFiles(PastTask earlier, Entry.Completed completed) {
        for (Entry.Published file : earlier.files()) {
            if (!OutputFiles.isIntact(file)) {
                if (changedOutputTold.compareAndSet(false, true)) {
                    notices.warn("the output file " + file.path() + " is missing or has changed. Its task runs again,"
                            + " as does any other of which that is true.");
                }
                return false;
            }
        }
        return earlier.files().size() == completed.files();
    }

    private @Nullable Payload load(Stored value) {
        Payload bytes = past.load(value);
        if (bytes == null) {
            tellDamage("a blob is missing or does not match its checksum");
        }
        return bytes;
    }

    private void tellDamage(String what) {
        if (damageTold.compareAndSet(false, true)) {
            notices.warn(
                    "the journal is damaged (" + what + "). What is intact is used, and the rest is computed again.");
        }
    }
}
