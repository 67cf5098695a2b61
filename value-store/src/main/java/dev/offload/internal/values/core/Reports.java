package dev.offload.internal.values.core;

import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreUsage;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.table.ValueTable;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What a store tells its host. While it has none, that is dropped: the next one asks for a list. */
final class Reports {
    final AtomicLong fetchedBytes = new AtomicLong();
    final AtomicLong loadedBytes = new AtomicLong();
    final AtomicLong writtenBehindBytes = new AtomicLong();

    private final StoreAddress address;
    private final Supplier<ValueTable.Use> use;
    private final AtomicBoolean usageIsQueued = new AtomicBoolean();
    private final List<ValueRef> loadedBeforeFirstHost = new ArrayList<>();
    private volatile Consumer<Consumer<StoreEvents>> host = event -> {};
    private boolean hasHadHost;

    Reports(StoreAddress address, Supplier<ValueTable.Use> use) {
        this.address = address;
        this.use = use;
    }

    synchronized void sendTo(Consumer<Consumer<StoreEvents>> newHost) {
        host = newHost;
        hasHadHost = true;
        loadedBeforeFirstHost.forEach(this::onLoaded);
        loadedBeforeFirstHost.clear();
        usageIsQueued.set(false);
        onUsageChanged();
    }

    void send(Consumer<StoreEvents> event) {
        host.accept(event);
    }

    /** The host orders no load from a file, so only this tells it of a copy that it must free. */
    synchronized void onLoaded(ValueRef value) {
        if (hasHadHost) {
            send(events -> events.onFetched(address, value));
        } else {
            loadedBeforeFirstHost.add(value);
        }
    }

    void sendLast(Consumer<StoreEvents> event) {
        Consumer<Consumer<StoreEvents>> last = host;
        host = ignored -> {};
        last.accept(event);
    }

    /** The figures are read as the event is delivered, so that many changes make one. */
    void onUsageChanged() {
        if (!usageIsQueued.getAndSet(true)) {
            send(events -> {
                usageIsQueued.set(false);
                events.onUsage(address, usage());
            });
        }
    }

    StoreUsage usage() {
        ValueTable.Use now = use.get();
        return new StoreUsage(
                now.budgetBytes(),
                now.memoryBytes(),
                now.spilledBytes(),
                fetchedBytes.get(),
                loadedBytes.get(),
                writtenBehindBytes.get());
    }
}
