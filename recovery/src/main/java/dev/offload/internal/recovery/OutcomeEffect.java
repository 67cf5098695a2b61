package dev.offload.internal.recovery;

import java.util.List;

/** What has come of an attempt, and is to be recorded. */
public sealed interface OutcomeEffect extends Effect {

    interface Handler {
        void onSave(Save effect);

        void onCheckpointGang(CheckpointGang effect);

        void onRetry(Retry effect);

        void onReplay(Replay effect);

        void onComplete(Complete effect);

        void onCompleteGang(CompleteGang effect);

        void onFail(Fail effect);
    }

    /** Keep a task's progress, and let the attempt go on. */
    record Save(long task, RankId rank, long attempt, Payload progress) implements OutcomeEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.outcomes().onSave(this);
        }
    }

    /** The same for a gang, with one part from each member. Those that have not yielded wait for the journal. */
    record CheckpointGang(long task, List<MemberReport.CheckpointPart> parts) implements OutcomeEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.outcomes().onCheckpointGang(this);
        }
    }

    /** An attempt threw or timed out, and the task has a retry left. */
    record Retry(long task, RankId rank) implements OutcomeEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.outcomes().onRetry(this);
        }
    }

    /** An attempt that had begun, or may have, was lost with its rank. */
    record Replay(long task, RankId rank, boolean charged) implements OutcomeEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.outcomes().onReplay(this);
        }
    }

    record Complete(long task, RankId rank, long elapsedNanos, Result result) implements OutcomeEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.outcomes().onComplete(this);
        }
    }

    /** The same for a gang, with one result from each member. The rank is the first member. */
    record CompleteGang(long task, RankId rank, long elapsedNanos, List<Result> results) implements OutcomeEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.outcomes().onCompleteGang(this);
        }
    }

    /** A task will have no result. Its dependants fail next. */
    record Fail(long task, Failure failure, int attempts, List<Integer> ranks) implements OutcomeEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.outcomes().onFail(this);
        }
    }
}
