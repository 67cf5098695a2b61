package dev.offload.internal.values.process;

import dev.offload.internal.common.launch.StoreProcesses;
import dev.offload.internal.values.NodeStore;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.Stores;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.core.EventQueue;
import dev.offload.internal.values.setup.StoreSpec;
import dev.offload.internal.values.wire.Handshake;
import dev.offload.internal.values.wire.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A host's stores, which are processes on its node and on others. */
public final class ProcessStores implements Stores {
    /** How long the order to end may take to reach a store. One that misses it sees its lease go. */
    private static final long END_MILLIS = 500;

    private final Map<StoreAddress, StoreLink> links = new HashMap<>();
    private final EventQueue events = new EventQueue();
    private final StoreSpec spec;
    private final String node;
    private final NodeStore local;
    private final AddressBook book;
    private boolean ends;

    /** {@code addressFile} is where the next host finds the stores of this one. */
    public ProcessStores(Path specFile, Path addressFile, String node) throws IOException {
        spec = StoreSpec.read(specFile);
        this.node = node;
        local = new ProcessNodeStore(specFile, node);
        book = new AddressBook(addressFile);
    }

    @Override
    public ValueStore local() {
        return local.get();
    }

    @Override
    public List<StoreAddress> inherited() {
        return book.inherited();
    }

    @Override
    public StoreOrders ordersTo(StoreAddress store) {
        return links.computeIfAbsent(store, this::link).orders;
    }

    @Override
    public void endLost(StoreAddress store) {
        StoreLink link = new StoreLink(store, spec.timeoutMillis());
        link.orderEnd();
        link.start(
                () -> connect(store),
                ignored -> {},
                cause -> CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(() -> onLost(store, cause)));
    }

    @Override
    public void wakeWith(Runnable wakeLoop) {
        events.wakeWith(wakeLoop);
    }

    @Override
    public int poll(StoreEvents listener) {
        return events.poll(listener);
    }

    @Override
    public void endOnClose() {
        ends = true;
    }

    @Override
    public void close() {
        local.close();
        if (ends) {
            links.values().forEach(StoreLink::orderEnd);
            StoreProcesses.end(spec.lease());
            CompletableFuture.allOf(
                            links.values().stream().map(link -> link.ended).toArray(CompletableFuture<?>[]::new))
                    .completeOnTimeout(null, END_MILLIS, TimeUnit.MILLISECONDS)
                    .join();
        }
        links.values().forEach(StoreLink::close);
    }

    private StoreLink link(StoreAddress store) {
        StoreLink link = new StoreLink(store, spec.timeoutMillis());
        link.start(
                () -> {
                    book.add(store);
                    return connect(store);
                },
                events::add,
                cause -> onLost(store, cause));
        return link;
    }

    private Wire connect(StoreAddress store) throws IOException {
        return store.node().equals(node)
                ? StoreStarter.connect(spec, node)
                : new Handshake(spec.token()).connect(store, spec.timeoutMillis());
    }

    private void onLost(StoreAddress store, IOException cause) {
        book.remove(store);
        events.add(listener -> {
            links.remove(store);
            listener.onLost(store, String.valueOf(cause.getMessage()));
        });
    }
}
