package dev.offload.internal.recovery;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is sent to a rank about its attempts. */
public sealed interface AttemptEffect extends Effect {

    interface Handler {
        void onDispatch(Dispatch effect);

        void onRecall(Recall effect);

        void onStop(Stop effect);

        void onServe(Serve effect);

        void onTell(Tell effect);
    }

    /**
     * Send a task to a rank. Attempt ids grow, and a rank takes its attempts in that order.
     *
     * @param number 1 for the task's first attempt
     * @param announce whether {@link Event.Taken} must be seen even if the rank dies at once
     * @param besideWaiting whether it is to run while the rank's other attempts wait
     * @param grant null for a task without needs or large inputs
     */
    record Dispatch(
            long task,
            RankId rank,
            long attempt,
            int number,
            boolean announce,
            boolean besideWaiting,
            @Nullable Grant grant)
            implements AttemptEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.attempts().onDispatch(this);
        }
    }

    /** Ask a rank to give back the attempts that it has not begun. */
    record Recall(RankId rank, long upTo) implements AttemptEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.attempts().onRecall(this);
        }
    }

    /** Tell an attempt that its task is cancelled. */
    record Stop(RankId rank, long attempt, boolean interrupt) implements AttemptEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.attempts().onStop(this);
        }
    }

    /** Do what an attempt has asked. */
    record Serve(long task, RankId rank, long attempt, List<Payload> request) implements AttemptEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.attempts().onServe(this);
        }
    }

    /** The attempt and the iteration are 0 where the instruction has none. */
    record Tell(RankId rank, Instruction instruction, long attempt, long iteration) implements AttemptEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.attempts().onTell(this);
        }
    }

    enum Instruction {
        /** The attempt need not wait for its save, which does not count. */
        CHECKPOINTED,
        /** The run is about to be stopped. */
        SAVE_WANTED,
        /** Answered by {@link MemberReport.Present}. */
        ROLL_CALL,
        /** Answered by {@link MemberReport.AtIteration}. */
        ASK_ITERATION,
        /** Take a gang checkpoint when the iteration with this count begins. */
        CHECKPOINT_AT,
        /** The same, and go no further. */
        YIELD_AT,
        /** The rank is kept in spite of its {@link LastingError}. */
        GO_ON
    }
}
