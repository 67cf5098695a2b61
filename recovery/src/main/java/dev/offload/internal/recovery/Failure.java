package dev.offload.internal.recovery;

/** Why a task has no result. */
public sealed interface Failure {
    <T> T accept(Handler<T> handler);

    interface Handler<T> {
        T onThrew(Threw failure);

        T onTimedOut(TimedOut failure);

        T onEndedRanks(EndedRanks failure);

        T onNoDevice(NoDevice failure);

        T onTooFewRanks(TooFewRanks failure);

        T onCannotFit(CannotFit failure);

        T onValueLost(ValueLost failure);

        T onInputFailed(InputFailed failure);

        T onCancelled(Cancelled failure);
    }

    record Threw(RankId rank, String node, Payload thrown) implements Failure {

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.onThrew(this);
        }
    }

    record TimedOut(RankId rank, String node, long timeoutNanos) implements Failure {

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.onTimedOut(this);
        }
    }

    /** The rank, node and cause are those of the last death. */
    record EndedRanks(int deaths, RankId rank, String node, String cause) implements Failure {

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.onEndedRanks(this);
        }
    }

    /** Says what each node lacks. */
    record NoDevice(String lacks) implements Failure {

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.onNoDevice(this);
        }
    }

    record TooFewRanks(int needed, int fitting) implements Failure {

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.onTooFewRanks(this);
        }
    }

    /** It can never have what it asks for. The text is the rest of the sentence "task X ...". */
    record CannotFit(String what) implements Failure {
        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.onCannotFit(this);
        }
    }

    /** A value that it reads can no longer be had. */
    record ValueLost(Payload thrown) implements Failure {

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.onValueLost(this);
        }
    }

    record InputFailed(long input) implements Failure {

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.onInputFailed(this);
        }
    }

    record Cancelled() implements Failure {

        @Override
        public <T> T accept(Handler<T> handler) {
            return handler.onCancelled(this);
        }
    }
}
