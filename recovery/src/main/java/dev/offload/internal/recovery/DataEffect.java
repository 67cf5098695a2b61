package dev.offload.internal.recovery;

/** What is to be done about resident data. */
public sealed interface DataEffect extends Effect {

    interface Handler {
        void onFetch(Fetch effect);

        void onInstall(Install effect);

        void onDrop(Drop effect);

        void onCache(Cache effect);

        void onUncache(Uncache effect);

        void onStore(Store effect);

        void onWriteForMapping(WriteForMapping effect);

        void onDeliver(Deliver effect);

        void onGiveUp(GiveUp effect);

        void onFree(Free effect);

        void onRebuild(Rebuild effect);

        void onForgetWriter(ForgetWriter effect);
    }

    /** Ask a rank for a version. */
    record Fetch(RankId rank, long version) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onFetch(this);
        }
    }

    /** Send a version to a rank, without a task. */
    record Install(RankId rank, int slot, long version) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onInstall(this);
        }
    }

    record Drop(RankId rank, long version) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onDrop(this);
        }
    }

    /** Keep a version that has reached the host. */
    record Cache(long version, RankId from, Payload value, int devices) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onCache(this);
        }
    }

    /** Free the host's memory of it. A stored copy stays. */
    record Uncache(long version) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onUncache(this);
        }
    }

    /** Write the host's copy to disk, and then say {@code STORED}. */
    record Store(long version) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onStore(this);
        }
    }

    /** Write it where ranks can map it, and then say {@code MAPPED}. */
    record WriteForMapping(long version) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onWriteForMapping(this);
        }
    }

    /** The host has what the program wanted. */
    record Deliver(long version) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onDeliver(this);
        }
    }

    /** It never will. */
    record GiveUp(long version, Payload thrown) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onGiveUp(this);
        }
    }

    /** Nothing can need this version again. */
    record Free(long version) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onFree(this);
        }
    }

    /** Submit this writer again, under the negative of its id. */
    record Rebuild(long task) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onRebuild(this);
        }
    }

    /** This writer will not be rebuilt any more. */
    record ForgetWriter(long task) implements DataEffect {

        @Override
        public void accept(Handlers handlers) {
            handlers.data().onForgetWriter(this);
        }
    }
}
