package dev.offload.internal.runtime.loop.effects;

import dev.offload.internal.api.TaskFailure;
import dev.offload.internal.recovery.PoolEffect;
import dev.offload.internal.recovery.RankId;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.submission.Call;
import dev.offload.internal.runtime.submission.Outcome;
import java.util.List;

/** Puts failures and losses into words. */
public final class Failures {
    private static final String LOST = "was lost, and cannot be rebuilt, because ";

    private Failures() {}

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

    static String describeLoss(PoolEffect.RemoveLost loss) {
        String replays = loss.replayed() == 1 ? "1 task" : loss.replayed() + " tasks";
        return "lost " + place(loss.rank(), loss.node()) + " (" + loss.cause() + "); "
                + (loss.replayed() == 0 ? "nothing to replay" : "replaying " + replays);
    }

    static Thrown withoutException(String what) {
        return new Thrown(what, "", "", "");
    }

    static String place(RankId rank, String node) {
        return "rank " + rank.number() + " on " + node;
    }
}
