package dev.offload.internal.values.core;

import dev.offload.internal.values.Sources;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.StoreStep;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.table.Pin;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;

/** Carries out the host's orders, the long ones in the background. */
final class HostOrders implements StoreOrders {
    private static final int PREFETCHES_AT_ONCE = 4;
    private static final int WRITES_AT_ONCE = 2;

    private final Store store;
    private final StoreAddress address;
    private final WriteBehind writeBehind;
    private final JobQueue prefetches;
    private final JobQueue writes;

    HostOrders(Store store, StoreParts parts) {
        this.store = store;
        address = parts.address();
        writeBehind = new WriteBehind(store, parts);
        prefetches = new JobQueue(parts.background(), PREFETCHES_AT_ONCE);
        writes = new JobQueue(parts.background(), WRITES_AT_ONCE);
    }

    @Override
    public void prefetch(ValueRef value, long offset, long length, Sources sources) {
        BlockRange range = BlockRange.covering(value, offset, length);
        prefetches.add(value.id(), () -> {
            try (Pin held = store.table.pin(value, range)) {
                if (held == null) {
                    store.fetcher.pin(value, range, sources).close();
                } else if (range.isAllOf(value)) {
                    send(events -> events.onFetched(address, value));
                }
            } catch (ValueException e) {
                send(events -> events.onFetchFailed(address, value, e));
            }
        });
    }

    @Override
    public void writeBehind(ValueRef value, Path file) {
        write(value, file, /* force= */ true);
    }

    @Override
    public void writeUnforced(ValueRef value, Path file) {
        write(value, file, /* force= */ false);
    }

    private void write(ValueRef value, Path file, boolean force) {
        writes.add(value.id(), () -> {
            try {
                writeBehind.write(value, file, force);
                send(events -> events.onWritten(address, value));
            } catch (ValueException e) {
                send(events -> events.onWriteFailed(address, value, e));
            }
        });
    }

    @Override
    public void free(long id) {
        prefetches.cancel(other -> other == id);
        store.fetcher.free(id);
    }

    @Override
    public void keepOnly(long[] ids) {
        long[] sorted = ids.clone();
        Arrays.sort(sorted);
        LongPredicate kept = id -> Arrays.binarySearch(sorted, id) >= 0;
        prefetches.cancel(kept.negate());
        for (ValueRef stray : store.table.freeCopiesExcept(kept, store.sessions::contains)) {
            send(events -> events.onFetched(address, stray));
        }
    }

    @Override
    public void list() {
        List<ValueRef> values = store.table.list();
        send(events -> events.onListed(address, values));
    }

    @Override
    public void dieAt(StoreStep step) {
        store.life.dieAt(step);
    }

    @Override
    public void disarm() {
        store.life.disarm();
    }

    private void send(Consumer<StoreEvents> event) {
        store.reports.send(event);
    }
}
