package dev.offload.internal.recovery;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the host says of values, and of the stores that hold them. */
public sealed interface DataEvent extends Event {
    void accept(Handler handler);

    @Override
    default void accept(Event.Handler handler) {
        handler.onDataEvent(this);
    }

    interface Handler {
        void onCreated(Created event);

        void onDerived(Derived event);

        void onFinishedBefore(FinishedBefore event);

        void onCounted(Counted event);

        void onWanted(Wanted event);

        void onWritten(Written event);

        void onMissing(Missing event);

        void onUnrecoverable(Unrecoverable event);

        void onLineageFull(LineageFull event);

        void onFetched(Fetched event);

        void onFetchFailed(FetchFailed event);

        void onStoreBudget(StoreBudget event);

        void onStoreLost(StoreLost event);

        void onInherited(Inherited event);

        void onListed(Listed event);

        void onInheritedWanted(InheritedWanted event);

        void onInheritedWritten(InheritedWritten event);
    }

    /**
     * A value that no task returned: a large argument, a resident's first version, a save. It is held once. For a
     * value that was {@linkplain DataEffect.Lost lost}, this only brings the bytes back.
     */
    record Created(long value, Location location) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onCreated(this);
        }
    }

    /**
     * The program called a task that writes residents. Each new version is held once, by its handle. Comes before
     * {@link Event.Submitted} or {@link FinishedBefore}.
     */
    record Derived(long task, List<Use> uses) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onDerived(this);
        }
    }

    /**
     * The journal has answered a call that has a large result, or writes residents. A result is held once.
     *
     * @param outputs each version that it writes, and its result if that is large
     * @param remakeable false if the task is not repeatable, or the host does not keep its call
     */
    @SuppressWarnings("ArrayRecordComponent") // The same array as that of a submission.
    record FinishedBefore(long task, long[] inputs, List<Use> uses, List<Restored> outputs, boolean remakeable)
            implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onFinishedBefore(this);
        }
    }

    /**
     * Somebody begins or ceases to need a value. One that the table does not have is ignored.
     */
    record Counted(long value, Claim claim) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onCounted(this);
        }
    }

    /**
     * The host waits for {@link DataEffect.Deliver}, and holds the value until it has read it.
     */
    record Wanted(long value, Purpose purpose) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onWanted(this);
        }
    }

    /**
     * The run's folder has it.
     */
    record Written(long value, ValueBytes bytes) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onWritten(this);
        }
    }

    /**
     * A read or a write found the value at none of these places.
     */
    record Missing(Location location) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onMissing(this);
        }
    }

    /**
     * The value could not be made again.
     */
    record Unrecoverable(long value, Payload thrown) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onUnrecoverable(this);
        }
    }

    /**
     * Whether the calls that are kept for remaking take too much of the host's memory.
     */
    record LineageFull(boolean full) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onLineageFull(this);
        }
    }

    /**
     * The store has all of a value. May be said more than once.
     */
    record Fetched(long store, long bytesId) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onFetched(this);
        }
    }

    record FetchFailed(long store, long bytesId) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onFetchFailed(this);
        }
    }

    /**
     * How much the store can hold before it spills.
     */
    record StoreBudget(long store, long bytes) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onStoreBudget(this);
        }
    }

    record StoreLost(long store) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onStoreLost(this);
        }
    }

    /**
     * Comes first in a host that has restarted. Each store is then {@link Listed}, or lost, before any value is restored.
     *
     * @param bytesIds all that the journal names, which are kept until the program asks for them
     */
    record Inherited(List<Long> stores, Set<Long> bytesIds) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onInherited(this);
        }
    }

    record Listed(long store, Set<Long> bytesIds) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onListed(this);
        }
    }

    /** The run is stopping without a suspension, so what the program has not come to is to be written. */
    record InheritedWanted() implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onInheritedWanted(this);
        }
    }

    /** {@code found} is false if the store lacked the bytes. */
    record InheritedWritten(long bytesId, boolean found) implements DataEvent {
        @Override
        public void accept(Handler handler) {
            handler.onInheritedWritten(this);
        }
    }

    /**
     * What the journal knows of a value.
     *
     * @param bytes null if it was never sealed
     * @param checksum 0 if there is none to compare with
     * @param saved whether the run's folder has it
     * @param used whether the program was handed it, or a task that read it has finished or saved
     */
    record Restored(long value, @Nullable ValueBytes bytes, long checksum, boolean saved, boolean used) {}

    enum Claim {
        /** Something needs its bytes, until it is released. */
        HELD,
        RELEASED,
        /** It must be kept or remakeable, until it is unpinned. */
        PINNED,
        UNPINNED
    }

    enum Purpose {
        /** To be read, from wherever it is. */
        READ,
        /** To be in the run's folder for as long as it is needed. */
        SAVE,
        /** For the program. Unless it is inline it is written first, and its file then belongs to the journal. */
        HAND_OVER
    }
}
