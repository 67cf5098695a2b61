package dev.offload.internal.runtime.loop.values;

import dev.offload.internal.run.journal.Entry;
import dev.offload.internal.values.StoreAddress;
import dev.offload.internal.values.StoreUsage;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Journals what the stores hold and have moved, for tools. They report every change, which would flood the journal. */
public final class UsageRecords {
    private static final long LEAST_PAUSE_NANOS = 1_000_000_000;
    private static final long PAUSE_NANOS_A_RECORD = 50_000_000;
    private static final StoreUsage UNUSED = new StoreUsage(0, 0, 0, 0, 0, 0);

    private static final class Figures {
        StoreUsage latest = UNUSED;
        long mostMemoryBytes;
        long mostSpilledBytes;
        boolean changed;
    }

    private final Map<StoreAddress, Figures> byStore = new LinkedHashMap<>();
    private final Consumer<Entry> journal;
    private boolean anyChanged;
    private boolean finished;
    private long writtenAtNanos;
    private long pauseNanos;

    public UsageRecords(Consumer<Entry> journal) {
        this.journal = journal;
    }

    public void onUsage(StoreAddress store, StoreUsage usage) {
        Figures figures = byStore.computeIfAbsent(store, any -> new Figures());
        figures.latest = usage;
        figures.mostMemoryBytes = Math.max(figures.mostMemoryBytes, usage.memoryBytes());
        figures.mostSpilledBytes = Math.max(figures.mostSpilledBytes, usage.spilledBytes());
        figures.changed = true;
        anyChanged = true;
    }

    public void onLost(StoreAddress store) {
        Figures figures = byStore.remove(store);
        write(store, figures != null ? figures : new Figures(), true);
    }

    public void onTick(long nowNanos) {
        if (anyChanged && (pauseNanos == 0 || nowNanos - writtenAtNanos >= pauseNanos)) {
            writtenAtNanos = nowNanos;
            pauseNanos = Math.max(LEAST_PAUSE_NANOS, PAUSE_NANOS_A_RECORD * writeChanged());
        }
    }

    /** Comes before the run's last record. */
    public void onFinished() {
        writeChanged();
        finished = true;
    }

    /** Returns how many there were. */
    private int writeChanged() {
        int count = 0;
        for (Map.Entry<StoreAddress, Figures> store : byStore.entrySet()) {
            if (store.getValue().changed) {
                write(store.getKey(), store.getValue(), false);
                count++;
            }
        }
        anyChanged = false;
        return count;
    }

    private void write(StoreAddress store, Figures figures, boolean lost) {
        figures.changed = false;
        StoreUsage usage = figures.latest;
        if (!finished) {
            journal.accept(new Entry.StoreUsed(
                    store.id(),
                    store.node(),
                    usage.budgetBytes(),
                    usage.memoryBytes(),
                    usage.spilledBytes(),
                    figures.mostMemoryBytes,
                    figures.mostSpilledBytes,
                    usage.fetchedBytes(),
                    usage.loadedBytes(),
                    usage.writtenBehindBytes(),
                    lost));
        }
    }
}
