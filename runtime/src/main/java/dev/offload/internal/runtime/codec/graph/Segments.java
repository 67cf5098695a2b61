package dev.offload.internal.runtime.codec.graph;

import dev.offload.internal.runtime.codec.bytes.ChunkOutput;
import dev.offload.internal.runtime.codec.bytes.ListIndex;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Divides the elements of a list into segments while it is written, and then writes its {@link ListIndex}. */
final class Segments {
    /** Small elements share a segment, so that the index and the repeated names of classes stay a small share. */
    private static final int FEWEST_BYTES = 16 * 1024;

    private static final class Entry {
        final long offset;
        final int firstElement;
        int firstHandle;

        Entry(long offset, int firstElement, int firstHandle) {
            this.offset = offset;
            this.firstElement = firstElement;
            this.firstHandle = firstHandle;
        }
    }

    private final List<Entry> entries = new ArrayList<>();
    private final @Nullable Object[] elements;
    private @Nullable Entry current;

    Segments(@Nullable Object[] elements) {
        this.elements = elements;
    }

    /** Whether these parts are the list's elements. A wrapper keeps them in the list or the array behind it. */
    @SuppressWarnings("ReferenceEquality")
    boolean startAt(@Nullable Object[] parts) {
        boolean same = entries.isEmpty() && parts.length == elements.length;
        for (int i = 0; same && i < parts.length; i++) {
            same = parts[i] == elements[i];
        }
        return same;
    }

    boolean isFull(ChunkOutput out) {
        return current == null || out.total() - current.offset >= FEWEST_BYTES;
    }

    void begin(ChunkOutput out, int firstElement, int firstHandle) {
        current = new Entry(out.total(), firstElement, firstHandle);
        entries.add(current);
        out.writeByte(ListIndex.SEGMENT_TAG);
    }

    void onReference(int handle) {
        if (current != null && handle < current.firstHandle) {
            current.firstHandle = ListIndex.NOT_ALONE;
        }
    }

    void onLastElementWritten() {
        current = null;
    }

    void writeIndex(ChunkOutput out) {
        for (Entry entry : entries) {
            out.writeLong(entry.offset);
            out.writeInt(entry.firstElement);
            out.writeInt(entry.firstHandle);
        }
        out.writeInt(elements.length);
        out.writeInt(entries.size());
    }
}
