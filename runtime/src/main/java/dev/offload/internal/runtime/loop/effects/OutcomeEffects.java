package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.SpareChunks;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.host.Result;
import dev.offload.internal.runtime.journal.Entry;
import dev.offload.internal.runtime.journal.JournalWriter;
import dev.offload.internal.runtime.journal.Stored;
import dev.offload.internal.runtime.protocol.Signal;
import dev.offload.internal.runtime.resume.Staleness;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.List;

/** The dispatcher's part for what tasks yield: results, failures and saves. */
final class OutcomeEffects {
    private final EffectRunner dispatcher;
    private final JournalWriter journal;
    private final RankPort ranks;
    private final FaultPoints faults;
    private final Staleness staleness;

    OutcomeEffects(
            EffectRunner dispatcher, JournalWriter journal, RankPort ranks, FaultPoints faults, Staleness staleness) {
        this.dispatcher = dispatcher;
        this.staleness = staleness;
        this.journal = journal;
        this.ranks = ranks;
        this.faults = faults;
    }

    void onComplete(Call call, Effect.Complete complete) {
        Result result = Result.of(complete.result());
        if (call.isRebuild()) {
            journal.write(new Entry.Completed(
                    call.id, call.key, complete.rank(), complete.elapsedNanos(), new Stored.NotKept(0), 0));
            end(call, new Outcome.Value(Payload.EMPTY));
            return;
        }
        if (faults != FaultPoints.NONE) {
            FaultPoints.Subject subject = call.asSubject(complete.rank());
            faults.pass(FaultPoint.BEFORE_JOURNAL, subject);
            dispatcher.afterCommit(() -> faults.pass(FaultPoint.AFTER_JOURNAL, subject));
        }
        if (call.unkeptDigest != 0) {
            staleness.onRecomputed(call, result.digest());
        }
        int outputs = dispatcher.files().onCompleted(call, result.files());
        Stored stored = call.options.keepResult() ? journal.store(result.value()) : new Stored.NotKept(result.digest());
        journal.write(
                new Entry.Completed(call.id, call.key, complete.rank(), complete.elapsedNanos(), stored, outputs));
        if (call.options.keepResult()) {
            dispatcher.onProgress();
        }
        // Any other attempt that is still being sent was recalled, so its rank will not look at the bytes.
        Arguments arguments = requireNonNull(call.arguments);
        if (!arguments.writes()) {
            SpareChunks.recycle(arguments.plain());
        }
        end(call, new Outcome.Value(result.value()));
    }

    void onFail(Call call, Effect.Fail fail) {
        if (fail.failure() instanceof Failure.InputFailed failed) {
            drop(call, requireNonNull(dispatcher.callOf(failed.input()).outcome));
        } else if (fail.failure() instanceof Failure.Cancelled) {
            drop(call, new Outcome.Cancelled(call.name));
        } else {
            TaskFailure failure = Failures.of(call, fail, ranks::log);
            dispatcher.files().onFailed(call);
            journal.write(new Entry.Failed(call.id, call.key, failure));
            end(call, new Outcome.Failed(call.id, failure));
        }
    }

    void onSave(Call call, Effect.Save save) {
        discardSave(call);
        call.save = save.progress() instanceof List<?> ofMembers
                ? Codec.listOf(ofMembers.stream().map(Payload.class::cast).toList())
                : (Payload) save.progress();
        call.gangInputs = null;
        call.savedAs = journal.store(call.save);
        journal.write(new Entry.Saved(call.id, call.key, call.savedAs));
        dispatcher.onProgress();
        dispatcher.afterCommit(() -> ranks.signal(save.rank(), Signal.SAVED, save.attempt(), 0));
    }

    void drop(Call call, Outcome outcome) {
        journal.write(new Entry.Dropped(call.id));
        // A resumed run may still want its save.
        call.savedAs = null;
        end(call, outcome);
    }

    void end(Call call, Outcome outcome) {
        discardSave(call);
        Arguments arguments = requireNonNull(call.arguments);
        call.settle(outcome);
        if (arguments.writes()) {
            dispatcher.residents().onEnded(call, arguments);
        }
        if (call.parent != null || call.family != null) {
            dispatcher.attempts().nested.onEnded(call);
        }
        dispatcher.publish(call, outcome);
    }

    private void discardSave(Call call) {
        Stored superseded = call.savedAs;
        if (superseded != null) {
            call.savedAs = null;
            dispatcher.afterCommit(() -> journal.discard(superseded));
        }
    }
}
