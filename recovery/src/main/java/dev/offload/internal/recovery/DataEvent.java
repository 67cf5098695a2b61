package dev.offload.internal.recovery;

import java.util.List;

/** What the host says of resident data. */
public sealed interface DataEvent extends Event {
    void accept(Handler handler);

    @Override
    default void accept(Event.Handler handler) {
        handler.onDataEvent(this);
    }

    interface Handler {
        void onCreated(Created event);

        void onDerived(Derived event);

        void onLineageFull(LineageFull event);

        void onUnrecoverable(Unrecoverable event);

        void onOfVersion(OfVersion event);
    }

    /** A resident's first version, which the host has, and its handle uses. */
    record Created(long version, long bytes) implements DataEvent {

        @Override
        public void accept(Handler handler) {
            handler.onCreated(this);
        }
    }

    /**
     * The program called a task that writes residents, whose handles now use the new versions. Comes before {@link
     * Event.Submitted}, which is left out if the task has an outcome already.
     */
    record Derived(long task, List<Use> uses, boolean finishedBefore) implements DataEvent {

        @Override
        public void accept(Handler handler) {
            handler.onDerived(this);
        }
    }

    /** Whether the writers that are kept for rebuilds take too much of the host's memory. */
    record LineageFull(boolean full) implements DataEvent {

        @Override
        public void accept(Handler handler) {
            handler.onLineageFull(this);
        }
    }

    /** The version could not be rebuilt. */
    record Unrecoverable(long version, Payload thrown) implements DataEvent {

        @Override
        public void accept(Handler handler) {
            handler.onUnrecoverable(this);
        }
    }

    record OfVersion(long version, What what) implements DataEvent {

        public enum What {
            /** Something needs its value, until it is released. */
            HELD,
            RELEASED,
            /** It must be kept or rebuildable, until it is unpinned. */
            PINNED,
            UNPINNED,
            /** The program waits for {@link DataEffect.Deliver}. */
            WANTED,
            TO_STORE,
            /** It is on disk: after {@link DataEffect.Store}, or from an earlier start. */
            STORED,
            MAPPED
        }

        @Override
        public void accept(Handler handler) {
            handler.onOfVersion(this);
        }
    }
}
