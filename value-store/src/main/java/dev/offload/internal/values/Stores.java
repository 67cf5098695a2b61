package dev.offload.internal.values;

import java.util.List;

/** The stores of one host. Only {@link #local} may block, or be called by another thread than the loop's. */
public interface Stores extends AutoCloseable {
    /** That of the host's own node, which is started if there is none. Do not close it. */
    ValueStore local();

    /** Those that earlier hosts of this run knew, and which may still have their values. */
    List<StoreAddress> inherited();

    /** From the first call on, the store's events are heard. Orders to a store that is gone end in {@code onLost}. */
    StoreOrders ordersTo(StoreAddress store);

    /**
     * Ends a store that was reported lost, in case it lives on and its node's ranks still use it. Where that can be, it is
     * reported lost again a while after the try.
     */
    void endLost(StoreAddress store);

    /** {@code wakeLoop} is called, by any thread, after each event. */
    void wakeWith(Runnable wakeLoop);

    /** Hands over the events that have come, and returns how many. */
    int poll(StoreEvents events);

    /** Has {@link #close} end the stores, because no host will follow. */
    void endOnClose();

    @Override
    void close();
}
