package dev.offload.internal.values.core;

import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreUsage;
import dev.offload.internal.values.table.ValueTable;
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
    private volatile Consumer<Consumer<StoreEvents>> host = event -> {};

    Reports(StoreAddress address, Supplier<ValueTable.Use> use) {
        this.address = address;
        this.use = use;
    }

    void sendTo(Consumer<Consumer<StoreEvents>> newHost) {
        host = newHost;
        usageIsQueued.set(false);
        onUsageChanged();
    }

    void send(Consumer<StoreEvents> event) {
        host.accept(event);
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
