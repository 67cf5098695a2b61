package dev.offload.internal.values.embedded;

import dev.offload.internal.values.NodeStore;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.Stores;
import dev.offload.internal.values.ValueStore;
import dev.offload.internal.values.core.EventQueue;
import dev.offload.internal.values.core.Store;
import dev.offload.internal.values.wire.OrdersCodec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One host's view of stores that are in its process. */
public final class EmbeddedStores implements Stores {
    private static final StoreOrders IGNORED = new OrdersCodec(frame -> {});

    private final Map<StoreAddress, StoreOrders> attached = new HashMap<>();
    private final EventQueue events = new EventQueue();
    private final EmbeddedNodes nodes;
    private final NodeStore local;
    private final List<StoreAddress> inherited;
    private boolean ends;

    public EmbeddedStores(EmbeddedNodes nodes, String hostNode) {
        this.nodes = nodes;
        local = nodes.connect(hostNode);
        inherited = nodes.addresses();
    }

    @Override
    public ValueStore local() {
        return local.get();
    }

    @Override
    public List<StoreAddress> inherited() {
        return inherited;
    }

    @Override
    public StoreOrders ordersTo(StoreAddress address) {
        Optional<Store> store = nodes.find(address);
        if (store.isEmpty()) {
            events.add(listener -> listener.onLost(address, "it has ended"));
            return IGNORED;
        }
        return attached.computeIfAbsent(address, any -> store.get().attachHost(events::add));
    }

    /** These are lost only by ending. */
    @Override
    public void endLost(StoreAddress address) {}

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
        events.wakeWith(() -> {});
        local.close();
        if (ends) {
            nodes.close();
        }
    }
}
