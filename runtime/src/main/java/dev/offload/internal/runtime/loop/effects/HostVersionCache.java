package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.data.StoredCopies;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.submission.ResidentVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The host's copies of versions. Past a budget, the oldest leave the heap, and are read back from their checkpoints. */
public final class HostVersionCache {
    /** What the host knows of one version. */
    static final class Item {
        final ResidentVersion version;
        final List<CompletableFuture<Payload>> awaitingValue = new ArrayList<>(0);
        final List<CompletableFuture<Payload>> awaitingStore = new ArrayList<>(0);
        int devices;
        boolean stored;

        @Nullable
        Path mapped;

        @Nullable
        Thrown spoiledBy;

        private @Nullable Payload value;
        private boolean spilling;
        private boolean claimsCheckpoint;

        Item(ResidentVersion version) {
            this.version = version;
        }
    }

    public final StoredCopies snapshots;

    private final Map<Long, Item> items = new HashMap<>();
    private final Set<Item> onHeap = new LinkedHashSet<>();
    private final long budgetBytes;
    private long heapBytes;
    private volatile boolean full;
    private volatile boolean lineageOverflowing;

    public HostVersionCache(StoredCopies snapshots, long budgetBytes) {
        this.snapshots = snapshots;
        this.budgetBytes = budgetBytes;
    }

    /** For any thread. Whether the heap holds too much that only the disk can take off it. */
    public boolean isFull() {
        return full || lineageOverflowing;
    }

    void setLineageOverflowing(boolean overflowing) {
        lineageOverflowing = overflowing;
    }

    Item add(ResidentVersion version) {
        Item item = new Item(version);
        items.put(version.id, item);
        return item;
    }

    public Item get(long version) {
        return requireNonNull(items.get(version));
    }

    void put(Item item, Payload value) {
        unload(item);
        item.value = value;
        onHeap.add(item);
        heapBytes += value.length();
    }

    Payload valueOf(Item item) {
        return item.value != null ? item.value : snapshots.load(item.version.fileName());
    }

    void unload(Item item) {
        if (item.value != null) {
            heapBytes -= item.value.length();
            item.value = null;
            item.spilling = false;
            onHeap.remove(item);
        }
    }

    /** Claims the checkpoint first: an equal version that is freed during the write would have it deleted. */
    void store(Item item, Payload value, Consumer<EffectRunner> then) {
        claimCheckpoint(item);
        snapshots.store(item.version.fileName(), value, then);
    }

    void markStored(Item item) {
        claimCheckpoint(item);
        item.stored = true;
    }

    void free(long version) {
        Item item = requireNonNull(items.remove(version));
        unload(item);
        if (item.claimsCheckpoint) {
            snapshots.release(item.version.fileName());
        }
        if (item.mapped != null) {
            snapshots.deleteMapped(item.mapped);
        }
    }

    /** Unloads what is stored, and returns the versions that must be stored to get under the budget. */
    List<Long> shed() {
        List<Long> toStore = new ArrayList<>();
        long excess = heapBytes - budgetBytes;
        for (Item item : excess > 0 ? List.copyOf(onHeap) : List.<Item>of()) {
            if (excess <= 0) {
                break;
            }
            excess -= requireNonNull(item.value).length();
            if (item.stored) {
                unload(item);
            } else if (!item.spilling) {
                item.spilling = true;
                toStore.add(item.version.id);
            }
        }
        full = heapBytes > budgetBytes;
        return toStore;
    }

    private void claimCheckpoint(Item item) {
        if (!item.claimsCheckpoint) {
            item.claimsCheckpoint = true;
            snapshots.claim(item.version.fileName());
        }
    }
}
