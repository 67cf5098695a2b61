package dev.offload.internal.store.index;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A map from hashes to numbers other than 0. It moves from the heap to a scratch file as it grows, so that it can have an
 * entry for each task of a long run. It is not thread-safe.
 */
public final class LongTable implements AutoCloseable {
    private static final int FIRST_SLOTS = 64;
    private static final int MOST_SLOTS_ON_HEAP = 1 << 16;
    private static final int KEY = 0;
    private static final int VALUE = 1;

    private final Path scratchFolder;
    private Slots slots;
    private long size;

    public LongTable(Path scratchFolder) {
        this.scratchFolder = scratchFolder;
        slots = new Slots(FIRST_SLOTS, scratchFolder);
    }

    /** 0 if it has none. */
    public long get(long hash) {
        return slots.get(slots.find(hash), VALUE);
    }

    public void put(long hash, long value) {
        if (value == 0) {
            throw new IllegalArgumentException("0 marks an empty slot.");
        }
        if (slots.put(hash, value) && ++size > slots.count / 2) {
            grow();
        }
    }

    /** Empties it. It can be used again. */
    @Override
    public void close() {
        replaceSlots(new Slots(FIRST_SLOTS, scratchFolder));
        size = 0;
    }

    private void grow() {
        Slots larger = new Slots(2 * slots.count, scratchFolder);
        for (long slot = 0; slot < slots.count; slot++) {
            if (slots.get(slot, VALUE) != 0) {
                larger.put(slots.get(slot, KEY), slots.get(slot, VALUE));
            }
        }
        replaceSlots(larger);
    }

    private void replaceSlots(Slots next) {
        ScratchFile file = slots.file;
        slots = next;
        if (file != null) {
            file.close();
        }
    }

    private static final class Slots {
        final long count;
        final @Nullable ScratchFile file;
        private final @Nullable MappedRows mapped;
        private final long[] onHeap;

        Slots(long count, Path scratchFolder) {
            this.count = count;
            file = count > MOST_SLOTS_ON_HEAP ? new ScratchFile(scratchFolder) : null;
            mapped = file == null ? null : new MappedRows(file, 2);
            onHeap = new long[file == null ? 2 * (int) count : 0];
        }

        long find(long hash) {
            long slot = hash & (count - 1);
            while (get(slot, VALUE) != 0 && get(slot, KEY) != hash) {
                slot = (slot + 1) & (count - 1);
            }
            return slot;
        }

        /** Returns whether the hash is new. */
        boolean put(long hash, long value) {
            long slot = find(hash);
            boolean isNew = get(slot, VALUE) == 0;
            set(slot, KEY, hash);
            set(slot, VALUE, value);
            return isNew;
        }

        long get(long slot, int column) {
            return mapped != null ? mapped.get(slot, column) : onHeap[2 * (int) slot + column];
        }

        private void set(long slot, int column, long value) {
            if (mapped != null) {
                mapped.set(slot, column, value);
            } else {
                onHeap[2 * (int) slot + column] = value;
            }
        }
    }
}
