package dev.offload.internal.values.core;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.values.Sources;
import dev.offload.internal.values.ValueException;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.Extent;
import dev.offload.internal.values.table.Pin;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What one client holds. It must be closed only when that client can no longer touch the blocks. */
final class ClientSession implements StoreCalls {
    private final long number;
    private final Store store;
    private final AtomicLong lastTicket = new AtomicLong(NEW);
    private final Map<Long, Draft> drafts = new ConcurrentHashMap<>();
    private final Map<Long, Pin> pins = new ConcurrentHashMap<>();

    ClientSession(long number, Store store) {
        this.number = number;
        this.store = store;
    }

    @Override
    public Grant extend(long ticket, int keep, int more, boolean onDisk) {
        store.life.check();
        long own = ticket == NEW ? lastTicket.incrementAndGet() : ticket;
        if (ticket == NEW) {
            drafts.put(own, store.newDraft());
        }
        try {
            return new Grant(own, requireNonNull(drafts.get(own)).extend(keep, more, onDisk));
        } catch (ValueException e) {
            // The client has not learnt a new ticket, so it could not release it.
            if (ticket == NEW) {
                release(own);
            }
            throw e;
        }
    }

    @Override
    public ValueRef seal(long ticket, long length, int[] crcs) {
        store.life.check();
        List<Extent> extents = ticket == NEW
                ? List.of()
                : requireNonNull(drafts.remove(ticket)).finish(crcs.length);
        ValueRef value = new ValueRef(store.drawId(), length, Blocks.checksumOf(length, crcs));
        store.table.addSealed(value, crcs, extents, number);
        return value;
    }

    @Override
    public Grant open(ValueRef value, BlockRange range, Sources sources) {
        Pin pin = store.fetcher.pin(value, range, sources);
        long ticket = lastTicket.incrementAndGet();
        pins.put(ticket, pin);
        return new Grant(ticket, pin.extents());
    }

    @Override
    public void release(long ticket) {
        Optional.ofNullable(drafts.remove(ticket)).ifPresent(Draft::close);
        Optional.ofNullable(pins.remove(ticket)).ifPresent(Pin::close);
    }

    @Override
    public void discard(long id) {
        store.table.free(id);
    }

    @Override
    public void close() {
        store.sessions.remove(number);
        drafts.keySet().forEach(this::release);
        pins.keySet().forEach(this::release);
    }
}
