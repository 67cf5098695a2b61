package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.recovery.Effect;
import dev.offload.internal.recovery.Failure;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import dev.offload.internal.settings.Durations;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Puts failures and losses into words. */
public final class Failures {
    private static final String LOST = "was lost, and cannot be rebuilt, because ";

    private Failures() {}

    /** Describes a failure that is the task's own. */
    static TaskFailure of(Call call, Effect.Fail fail, Function<RankId, Optional<Path>> logs) {
        String tries = fail.attempts() > 1 ? ", attempt " + fail.attempts() : "";
        Thrown thrown;
        if (fail.failure() instanceof Failure.Threw threw) {
            Thrown sent = (Thrown) threw.thrown();
            String what = sent.what() + " (" + place(threw.rank(), threw.node()) + tries + ")";
            thrown = new Thrown(what, sent.className(), sent.message(), sent.stack());
        } else if (fail.failure() instanceof Failure.NoDevice none) {
            thrown = withoutException("needs a device, and no rank has one (" + none.lacks() + ")");
        } else if (fail.failure() instanceof Failure.TooFewRanks few) {
            thrown = withoutException("needs a gang of " + few.needed() + " ranks, and the run has " + few.fitting()
                    + " that could be in it");
        } else if (fail.failure() instanceof Failure.Spoiled spoiled) {
            Thrown reason = (Thrown) spoiled.reason();
            thrown = new Thrown(
                    "needs a resident that " + reason.what(), reason.className(), reason.message(), reason.stack());
        } else if (fail.failure() instanceof Failure.TimedOut late) {
            thrown = withoutException("timed out after " + Durations.format(Duration.ofNanos(late.timeoutNanos()))
                    + " (" + place(late.rank(), late.node()) + tries + ")");
        } else {
            Failure.EndedRanks ended = (Failure.EndedRanks) fail.failure();
            thrown = withoutException("ended " + (ended.deaths() == 1 ? "a rank" : ended.deaths() + " ranks in a row")
                    + " (last: " + place(ended.rank(), ended.node()) + ", " + ended.cause() + ")."
                    + logs.apply(ended.rank())
                            .map(log -> " Its output is in " + log)
                            .orElse(""));
        }
        return of(call, thrown, fail.attempts(), fail.ranks());
    }

    public static TaskFailure of(Call call, Thrown thrown, int attempts, List<Integer> ranks) {
        return new TaskFailure(
                call.name.toString(),
                thrown.what(),
                attempts,
                ranks,
                thrown.className(),
                thrown.message(),
                thrown.stack());
    }

    /** The rest of the sentence "the resident ...". A chain of rebuilds tells only of the first that failed. */
    static Thrown ofRebuild(Outcome outcome) {
        if (!(outcome instanceof Outcome.Failed failed)) {
            return withoutException(LOST + "a task that it came from was cancelled");
        }
        TaskFailure failure = failed.failure;
        int inner = failure.what().indexOf(LOST);
        return new Thrown(
                inner >= 0 ? failure.what().substring(inner) : LOST + failure.message(),
                failure.remoteClass(),
                failure.remoteMessage(),
                failure.remoteStack());
    }

    static String describeLoss(Effect.Release loss) {
        String replays = loss.replayed() == 1 ? "1 task" : loss.replayed() + " tasks";
        return "lost " + place(loss.rank(), loss.node()) + " (" + loss.cause() + "); "
                + (loss.replayed() == 0 ? "nothing to replay" : "replaying " + replays);
    }

    private static Thrown withoutException(String what) {
        return new Thrown(what, "", "", "");
    }

    private static String place(RankId rank, String node) {
        return "rank " + rank.number() + " on " + node;
    }
}
