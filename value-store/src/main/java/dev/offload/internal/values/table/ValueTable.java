package dev.offload.internal.values.table;

import static java.util.Objects.requireNonNull;

import dev.offload.internal.values.ValueRef;
import dev.offload.internal.values.blocks.BlockRange;
import dev.offload.internal.values.blocks.Blocks;
import dev.offload.internal.values.blocks.Extent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of one store. No call waits for a client, or copies a value. */
public final class ValueTable {
    public record Use(long budgetBytes, long memoryBytes, long spilledBytes) {}

    private final Allocator allocator;
    private final Runnable onChange;
    private final Map<Long, List<StoredValue>> byId = new LinkedHashMap<>();

    /** Those with blocks in memory, the least recently used first. */
    private final Set<StoredValue> inMemory = new LinkedHashSet<>();

    private int cachedBlocks;

    /** {@code onChange} is called under the lock, when {@link #use} may have changed. */
    public ValueTable(Allocator allocator, Runnable onChange) {
        this.allocator = allocator;
        this.onChange = onChange;
    }

    public int budgetBlocks() {
        return allocator.budgetBlocks();
    }

    public synchronized Use use() {
        return new Use(
                Blocks.bytesOf(budgetBlocks()),
                Blocks.bytesOf(allocator.usedInMemory() - cachedBlocks),
                Blocks.bytesOf(allocator.usedOnDisk()));
    }

    /** Appends as many as are free, and returns how many. */
    public synchronized int takeMemory(int wanted, List<Extent> to) {
        return allocator.takeMemory(wanted, to);
    }

    public synchronized void takeDisk(int wanted, List<Extent> to) {
        allocator.takeDisk(wanted, to);
    }

    public synchronized void release(List<Extent> extents) {
        if (!extents.isEmpty()) {
            allocator.release(extents);
            onChange.run();
        }
    }

    public synchronized void addSealed(ValueRef ref, int[] crcs, List<Extent> extents, long writer) {
        add(new StoredValue(ref, BlockRange.allOf(ref), crcs, extents, writer));
    }

    /** Returns a pin on {@code wanted}. If {@code keep} is false, the blocks last only as long as that. */
    public synchronized Pin addFetched(
            ValueRef ref, BlockRange range, int[] crcs, List<Extent> extents, BlockRange wanted, boolean keep) {
        StoredValue value = new StoredValue(ref, range, crcs, extents, StoredValue.NO_WRITER);
        add(value);
        Pin pin = pin(value, wanted);
        if (!keep) {
            remove(value);
        }
        return pin;
    }

    public synchronized @Nullable Pin pin(ValueRef ref, BlockRange range) {
        for (StoredValue value : byId.getOrDefault(ref.id(), List.of())) {
            if (value.ref.equals(ref) && value.range.contains(range)) {
                if (inMemory.remove(value)) {
                    inMemory.add(value);
                }
                return pin(value, range);
            }
        }
        return null;
    }

    /** The least recently used that nobody reads. Follow it with {@link #dropIfCached} or {@link #moveTo}. */
    public synchronized @Nullable Pin pinVictim() {
        for (StoredValue value : inMemory) {
            if (value.pins == 0) {
                return pin(value, value.range);
            }
        }
        return null;
    }

    public synchronized boolean dropIfCached(Pin victim) {
        if (victim.value.isWhole()) {
            return false;
        }
        remove(victim.value);
        return true;
    }

    /** Its blocks in memory have been copied to these, in order. */
    public synchronized void moveTo(Pin victim, List<Extent> onDisk) {
        StoredValue value = victim.value;
        if (value.removed) {
            release(onDisk);
            return;
        }
        List<Extent> moved = new ArrayList<>();
        int at = 0;
        for (Extent extent : value.extents) {
            if (extent.isInMemory()) {
                Extent.slice(onDisk, at, at + extent.count()).forEach(part -> part.appendTo(moved));
                at += extent.count();
                value.retired.add(extent);
            } else {
                extent.appendTo(moved);
            }
        }
        value.extents = moved;
        inMemory.remove(value);
    }

    public synchronized void free(long id) {
        List.copyOf(byId.getOrDefault(id, List.of())).forEach(this::remove);
    }

    /** Frees the copies that are not kept. Returns the other values that are not, and whose writers have gone. */
    public synchronized List<ValueRef> freeCopiesExcept(LongPredicate kept, LongPredicate isConnected) {
        Map<Boolean, List<StoredValue>> byIsCopy = byId.values().stream()
                .flatMap(List::stream)
                .filter(value -> !kept.test(value.ref.id()) && !isConnected.test(value.writer))
                .collect(Collectors.partitioningBy(value -> value.writer == StoredValue.NO_WRITER));
        requireNonNull(byIsCopy.get(true)).forEach(this::remove);
        return requireNonNull(byIsCopy.get(false)).stream()
                .map(value -> value.ref)
                .toList();
    }

    public synchronized List<ValueRef> list() {
        return byId.values().stream()
                .flatMap(List::stream)
                .filter(StoredValue::isWhole)
                .map(value -> value.ref)
                .toList();
    }

    synchronized void unpin(StoredValue value) {
        if (--value.pins > 0) {
            return;
        }
        // The host does not know of ranges, and nothing else would take one off the disk.
        if (!value.isWhole() && !value.extents.stream().allMatch(Extent::isInMemory)) {
            remove(value);
        }
        releaseRetired(value);
    }

    private Pin pin(StoredValue value, BlockRange range) {
        value.pins++;
        return new Pin(this, value, range);
    }

    private void add(StoredValue value) {
        if (value.isWhole()) {
            free(value.ref.id());
        }
        byId.computeIfAbsent(value.ref.id(), id -> new ArrayList<>(1)).add(value);
        int memoryBlocks = Extent.countInMemory(value.extents);
        if (memoryBlocks > 0) {
            inMemory.add(value);
        }
        cachedBlocks += value.isWhole() ? 0 : memoryBlocks;
        onChange.run();
    }

    private void remove(StoredValue value) {
        if (value.removed) {
            return;
        }
        value.removed = true;
        List<StoredValue> namesakes = requireNonNull(byId.get(value.ref.id()));
        namesakes.remove(value);
        if (namesakes.isEmpty()) {
            byId.remove(value.ref.id());
        }
        inMemory.remove(value);
        cachedBlocks -= value.isWhole() ? 0 : Extent.countInMemory(value.extents);
        value.retired.addAll(value.extents);
        value.extents = List.of();
        if (value.pins == 0) {
            releaseRetired(value);
        }
    }

    private void releaseRetired(StoredValue value) {
        release(value.retired);
        value.retired.clear();
    }
}
