package dev.offload.internal.runtime.client;

import dev.offload.internal.runtime.submission.Command;
import dev.offload.internal.runtime.submission.CommandQueue;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.Stores;
import dev.offload.internal.values.ValueStore;
import org.jspecify.annotations.Nullable;

/** The way of the program's threads to their node's store, which no rank may ever name to the loop. */
final class HostStore {
    private final Stores stores;
    private final CommandQueue loop;
    private volatile @Nullable StoreAddress named;

    HostStore(Stores stores, CommandQueue loop) {
        this.stores = stores;
        this.loop = loop;
    }

    ValueStore get() {
        ValueStore store = stores.local();
        if (!store.address().equals(named) && loop.stopped() == null) {
            loop.ask(done -> new Command.UseStore(store.address(), done));
            named = store.address();
        }
        return store;
    }
}
