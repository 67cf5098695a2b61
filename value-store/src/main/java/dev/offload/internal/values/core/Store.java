package dev.offload.internal.values.core;

import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreEvents;
import dev.offload.internal.values.StoreOrders;
import dev.offload.internal.values.StoreUsage;
import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockFiles;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.table.Allocator;
import dev.offload.internal.values.table.Pin;
import dev.offload.internal.values.table.ValueTable;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** One store, with its three kinds of callers: clients, the host, and other stores. Any thread may use it. */
public final class Store {
    final Life life;
    final Reports reports;
    final ValueTable table;
    final Fetcher fetcher;
    final Set<Long> sessions = ConcurrentHashMap.newKeySet();

    private final StoreParts parts;
    private final Spiller spiller;
    private final HostOrders orders;
    private final AtomicLong lastSession = new AtomicLong();
    private final AtomicLong lastId;

    public Store(StoreParts parts) {
        this.parts = parts;
        life = new Life(parts, this::kill);
        reports = new Reports(parts.address(), this::use);
        int budgetBlocks = (int) (parts.budgetBytes() / Blocks.BYTES);
        table = new ValueTable(new Allocator(budgetBlocks, parts.roomBytes(), parts.files()), reports::onUsageChanged);
        spiller = new Spiller(table, parts.files(), life);
        fetcher = new Fetcher(this, parts);
        orders = new HostOrders(this, parts);
        // Each store counts up from a random point, so that those of a run need not agree on anything.
        lastId = new AtomicLong(new SplittableRandom(parts.address().id()).nextLong(Long.MAX_VALUE - (1L << 48)));
    }

    public StoreAddress address() {
        return parts.address();
    }

    public BlockFiles files() {
        return parts.files();
    }

    public StoreCalls openSession() {
        life.check();
        long number = lastSession.incrementAndGet();
        sessions.add(number);
        return new ClientSession(number, this);
    }

    /** Replaces the last host. {@code queue} gets each event, perhaps under a lock, and must only keep it for later. */
    public StoreOrders attachHost(Consumer<Consumer<StoreEvents>> queue) {
        reports.sendTo(queue);
        return orders;
    }

    public PinnedSource serve(ValueRef value, BlockRange range) throws NotHeldException {
        Pin pin = table.pin(value, range);
        if (pin == null) {
            throw new NotHeldException();
        }
        return new PinnedSource(pin, parts.files(), life);
    }

    /** Those that it holds whole. */
    public List<ValueRef> values() {
        return table.list();
    }

    public StoreUsage usage() {
        return reports.usage();
    }

    public boolean hasEnded() {
        return life.hasEnded();
    }

    /** As the death of its process would: all that is under way fails, and the host hears nothing but this. */
    public void kill(String cause) {
        if (life.end()) {
            reports.sendLast(events -> events.onLost(parts.address(), cause));
            parts.files().close();
        }
    }

    Draft newDraft() {
        return new Draft(table, spiller);
    }

    long drawId() {
        return lastId.incrementAndGet();
    }

    private ValueTable.Use use() {
        return table.use();
    }
}
