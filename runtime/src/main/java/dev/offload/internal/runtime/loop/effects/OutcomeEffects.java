package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.common.fault.FaultPoint;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.recovery.Result;
import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.run.journal.Stored;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.SpareChunks;
import dev.offload.internal.runtime.fault.FaultPoints;
import dev.offload.internal.runtime.protocol.StagedFile;
import dev.offload.internal.runtime.resume.Staleness;
import dev.offload.internal.runtime.submission.Arguments;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.List;

/** The dispatcher's part for what tasks yield: results, failures and saves. */
final class OutcomeEffects implements OutcomeEffect.Handler {
    private final EffectRunner dispatcher;

    private final RankPort ranks;
    private final FaultPoints faults;
    private final Staleness staleness;

    OutcomeEffects(EffectRunner dispatcher, RankPort ranks, FaultPoints faults, Staleness staleness) {
        this.dispatcher = dispatcher;
        this.staleness = staleness;

        this.ranks = ranks;
        this.faults = faults;
    }

    @Override
    public void onSave(OutcomeEffect.Save effect) {
        keepProgress(dispatcher.callOf(effect.task()), effect.progress(), effect.rank(), effect.attempt());
    }

    @Override
    public void onCheckpointGang(OutcomeEffect.CheckpointGang effect) {
        keepProgress(dispatcher.callOf(effect.task()), Codec.listOf(effect.parts()), effect.rank(), effect.attempt());
    }

    @Override
    public void onRetry(OutcomeEffect.Retry effect) {
        dispatcher.journal().write(new Entry.Retried(effect.task(), effect.rank()));
        dispatcher.attempts().nested.onAttemptOver(dispatcher.callOf(effect.task()), true);
    }

    @Override
    public void onReplay(OutcomeEffect.Replay effect) {
        dispatcher.journal().write(new Entry.Replayed(effect.task(), effect.rank(), effect.charged()));
        dispatcher.attempts().nested.onAttemptOver(dispatcher.callOf(effect.task()), false);
    }

    @Override
    public void onComplete(OutcomeEffect.Complete effect) {
        complete(dispatcher.callOf(effect.task()), effect.rank(), effect.elapsedNanos(), effect.result());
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
        complete(dispatcher.callOf(effect.task()), effect.rank(), effect.elapsedNanos(), asList);
    }

    @Override
    public void onFail(OutcomeEffect.Fail effect) {
        Call call = dispatcher.callOf(effect.task());
        Outcome outcome = effect.failure().accept(new FailureOutcome(call, effect, dispatcher::callOf, ranks::log));
        if (outcome instanceof Outcome.Failed failed && failed.task == call.id) {
            dispatcher.files().onFailed(call);
            dispatcher.journal().write(new Entry.Failed(call.id, call.key, failed.failure));
            end(call, outcome);
        } else {
            drop(call, outcome);
        }
    }

    private void complete(Call call, RankId rank, long elapsedNanos, Result result) {
        if (call.isRebuild()) {
            dispatcher
                    .journal()
                    .write(new Entry.Completed(call.id, call.key, rank, elapsedNanos, new Stored.NotKept(0), 0));
            end(call, new Outcome.Value(Payload.EMPTY));
            return;
        }
        if (faults != FaultPoints.NONE) {
            FaultPoints.Subject subject = call.asSubject(rank);
            faults.pass(FaultPoint.BEFORE_JOURNAL, subject);
            dispatcher.afterCommit(() -> faults.pass(FaultPoint.AFTER_JOURNAL, subject));
        }
        if (call.unkeptDigest != 0) {
            staleness.onRecomputed(call, result.digest());
        }
        List<StagedFile> staged = result.outputFiles().isEmpty()
                ? List.of()
                : result.outputFiles().stream().map(StagedFile::unpack).toList();
        int outputs = dispatcher.files().onCompleted(call, staged);
        Stored stored = call.options.keepResult()
                ? dispatcher.journal().store(result.value())
                : new Stored.NotKept(result.digest());
        dispatcher.journal().write(new Entry.Completed(call.id, call.key, rank, elapsedNanos, stored, outputs));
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

    private void keepProgress(Call call, Payload progress, RankId rank, long attempt) {
        discardSave(call);
        call.save = progress;
        call.gangInputs = null;
        call.savedAs = dispatcher.journal().store(call.save);
        dispatcher.journal().write(new Entry.Saved(call.id, call.key, call.savedAs));
        dispatcher.onProgress();
        dispatcher.afterCommit(() -> ranks.signalsTo(rank).saved(attempt));
    }

    void drop(Call call, Outcome outcome) {
        dispatcher.journal().write(new Entry.Dropped(call.id));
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
            dispatcher.afterCommit(() -> dispatcher.journal().discard(superseded));
        }
    }
}
