package dev.offload.internal.recovery;

import org.jspecify.annotations.Nullable;

/** What only a gang's member says. It is dropped unless the gang is running a task. */
public sealed interface MemberReport extends Event {
    RankId rank();

    <S> void accept(Handler<S> handler, S sender);

    @Override
    default void accept(Event.Handler handler) {
        handler.onMemberReport(this);
    }

    /** {@code S} is what the handler knows of the sender. */
    interface Handler<S> {
        void onAtIteration(S sender, AtIteration report);

        void onWantsSize(S sender, WantsSize report);

        void onCheckpointPart(S sender, CheckpointPart report);

        void onPresent(S sender, Present report);
    }

    /** How many iterations the member has begun. It begins no other until it is told where to stop. */
    record AtIteration(RankId rank, long attempt, long begun) implements MemberReport {

        @Override
        public <S> void accept(Handler<S> handler, S sender) {
            handler.onAtIteration(sender, this);
        }
    }

    record WantsSize(RankId rank, long attempt, int size) implements MemberReport {

        @Override
        public <S> void accept(Handler<S> handler, S sender) {
            handler.onWantsSize(sender, this);
        }
    }

    /** One member's part of a gang checkpoint. That is empty if it is large, and the member has put it into its store. */
    record CheckpointPart(
            RankId rank,
            long attempt,
            Payload part,
            @Nullable Location large,
            Reason reason) implements MemberReport {

        public enum Reason {
            /** The task chose to. */
            OWN,
            /** The coordinator asked for it. */
            ASKED,
            /** The member now waits to be halted, so that a gang of another size can go on. */
            YIELD
        }

        @Override
        public <S> void accept(Handler<S> handler, S sender) {
            handler.onCheckpointPart(sender, this);
        }
    }

    /** The member answers the roll call. */
    record Present(RankId rank) implements MemberReport {

        @Override
        public <S> void accept(Handler<S> handler, S sender) {
            handler.onPresent(sender, this);
        }
    }
}
