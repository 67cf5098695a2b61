package dev.offload.internal.runtime.loop.effects;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.data.StoredCopies;
import dev.offload.internal.runtime.data.VersionBytes;
import dev.offload.internal.runtime.protocol.Thrown;
import dev.offload.internal.runtime.submission.Backpressure;
import dev.offload.internal.runtime.submission.ResidentVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The versions that the host has. Past a budget, the oldest leave the heap, and are read back from their stored copies. */
final class HostVersionCache {
    /** What the host knows of one version. */
    static final class Item {
        final ResidentVersion version;
        final List<CompletableFuture<Payload>> awaitingValue = new ArrayList<>(0);
        final List<CompletableFuture<Boolean>> awaitingStore = new ArrayList<>(0);

        /** Where it lay on its rank, as {@link DeviceBits}. */
        int devices;

        boolean stored;
        boolean mapped;

        @Nullable
        Thrown lostBy;

        private @Nullable Payload value;
        private boolean spilling;
        private boolean claimsStoredCopy;

        Item(ResidentVersion version) {
            this.version = version;
        }

        VersionBytes bytes() {
            return new VersionBytes(version, value);
        }
    }

    private final Map<Long, Item> items = new HashMap<>();
    private final Set<Item> onHeap = new LinkedHashSet<>();
    private final StoredCopies storedCopies;
    private final long budgetBytes;
    private final Backpressure backpressure;
    private long heapBytes;

    HostVersionCache(StoredCopies storedCopies, long budgetBytes, Backpressure backpressure) {
        this.storedCopies = storedCopies;
        this.budgetBytes = budgetBytes;
        this.backpressure = backpressure;
    }

    Item add(ResidentVersion version) {
        Item item = new Item(version);
        items.put(version.id(), item);
        return item;
    }

    Item get(long version) {
        return requireNonNull(items.get(version));
    }

    void put(Item item, Payload value) {
        unload(item);
        item.value = value;
        onHeap.add(item);
        heapBytes += value.length();
    }

    void unload(Item item) {
        if (item.value != null) {
            heapBytes -= item.value.length();
            item.value = null;
            item.spilling = false;
            onHeap.remove(item);
        }
    }

    /** Claims the stored copy first: an equal version that is freed during the write would have it deleted. */
    void store(Item item, VersionBytes bytes, Consumer<Long> then) {
        claimStoredCopy(item);
        storedCopies.write(bytes, then);
    }

    void markStored(Item item) {
        claimStoredCopy(item);
        item.stored = true;
    }

    void free(long version) {
        Item item = requireNonNull(items.remove(version));
        unload(item);
        if (item.claimsStoredCopy) {
            storedCopies.release(item.version.storedCopyName());
        }
        if (item.mapped) {
            storedCopies.deleteMapped(item.version);
        }
    }

    /** Unloads what is stored, and returns the versions that must be stored to get under the budget. */
    List<ResidentVersion> evict() {
        List<ResidentVersion> toStore = new ArrayList<>();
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
                toStore.add(item.version);
            }
        }
        backpressure.setVersionsOverBudget(heapBytes > budgetBytes);
        return toStore;
    }

    private void claimStoredCopy(Item item) {
        if (!item.claimsStoredCopy) {
            item.claimsStoredCopy = true;
            storedCopies.claim(item.version.storedCopyName());
        }
    }
}
