package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.OutcomeEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.loop.channels.RankPort;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.settings.Durations;
import java.time.Duration;

/** What the program sees of a call that the coordinator has failed: a failure of its own, or its input's outcome. */
record FailureOutcome(Call call, OutcomeEffect.Fail fail, TaskTable tasks, RankPort ranks)
        implements Failure.Handler<Outcome> {
    @Override
    public Outcome onThrew(Failure.Threw failure) {
        Thrown sent = Thrown.unpack(failure.thrown());
        return failed(sent.what() + lastAttempt(failure.rank(), failure.node()), sent);
    }

    @Override
    public Outcome onTimedOut(Failure.TimedOut failure) {
        return failed("timed out after " + Durations.format(Duration.ofNanos(failure.timeoutNanos()))
                + lastAttempt(failure.rank(), failure.node()));
    }

    @Override
    public Outcome onEndedRanks(Failure.EndedRanks failure) {
        return failed("ended " + (failure.deaths() == 1 ? "a rank" : failure.deaths() + " ranks in a row")
                + " (last: " + place(failure.rank(), failure.node()) + ", " + failure.cause() + ")."
                + ranks.logOf(failure.rank())
                        .map(log -> " Its output is in " + log)
                        .orElse(""));
    }

    @Override
    public Outcome onNoDevice(Failure.NoDevice failure) {
        return failed("needs a device, and no rank has one (" + failure.lacks() + ")");
    }

    @Override
    public Outcome onTooFewRanks(Failure.TooFewRanks failure) {
        return failed("needs a gang of " + failure.needed() + " ranks, and the run has " + failure.fitting()
                + " that could be in it");
    }

    @Override
    public Outcome onCannotFit(Failure.CannotFit failure) {
        return failed(failure.what());
    }

    @Override
    public Outcome onValueLost(Failure.ValueLost failure) {
        Thrown reason = Thrown.unpack(failure.thrown());
        return failed(
                "needs " + (tasks.get(call.id).arguments().inputs().isEmpty() ? "a resident" : "an input") + " that "
                        + reason.what(),
                reason);
    }

    @Override
    public Outcome onInputFailed(Failure.InputFailed failure) {
        return requireNonNull(tasks.get(failure.input()).outcome);
    }

    @Override
    public Outcome onCancelled(Failure.Cancelled failure) {
        return new Outcome.Cancelled(call.name);
    }

    static String place(RankId rank, String node) {
        return "rank " + rank.number() + " on " + node;
    }

    private String lastAttempt(RankId rank, String node) {
        return " (" + place(rank, node) + (fail.attempts() > 1 ? ", attempt " + fail.attempts() : "") + ")";
    }

    private Outcome failed(String what) {
        return failed(what, new Thrown(what, "", "", ""));
    }

    private Outcome failed(String what, Thrown cause) {
        Thrown thrown = new Thrown(what, cause.className(), cause.message(), cause.stack());
        return new Outcome.Failed(call.id, call.failure(thrown, fail.attempts(), fail.ranks()));
    }
}
