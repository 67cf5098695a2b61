package dev.offload.internal.values;

import java.util.List;

/** What the host hears of the stores. */
public interface StoreEvents {
    /** It is a holder, after a prefetch or a client's read, or of a value that {@code keepOnly} did not name. */
    void onFetched(StoreAddress store, ValueRef value);

    /** A prefetch has failed: {@code VALUE_LOST} if no source had the value, or {@code DISK}. */
    void onFetchFailed(StoreAddress store, ValueRef value, ValueException failure);

    void onWritten(StoreAddress store, ValueRef value);

    /** With {@code VALUE_LOST} if the store does not have the value intact, or {@code DISK}. */
    void onWriteFailed(StoreAddress store, ValueRef value, ValueException failure);

    void onListed(StoreAddress store, List<ValueRef> values);

    /** At first, and after changes. */
    void onUsage(StoreAddress store, StoreUsage usage);

    /** It has died, or has been silent for too long. Its unanswered orders are void. */
    void onLost(StoreAddress store, String cause);
}
