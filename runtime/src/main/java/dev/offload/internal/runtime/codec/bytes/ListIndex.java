package dev.offload.internal.runtime.codec.bytes;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Says where the elements of an encoded list, or array of objects, lie. They are in segments, each of which names its classes
 * afresh. So one can be decoded without the others, unless it refers to an object before it.
 *
 * <p>Stored format, all little-endian: {@link #VALUE_TAG}, and the list's graph with {@link #SEGMENT_TAG} before the first
 * element of each segment. Then for each segment the long offset of that tag, the int index of that element, and the int handle
 * of its first object, or -1 if it cannot stand alone. Last come the ints of how many elements and segments there are.
 */
public final class ListIndex {
    public static final byte VALUE_TAG = 124;
    public static final byte SEGMENT_TAG = 32;
    public static final int NOT_ALONE = -1;

    private static final int ENTRY_BYTES = Long.BYTES + 2 * Integer.BYTES;
    private static final int FOOTER_BYTES = 2 * Integer.BYTES;

    /** The bytes from {@code from} to {@code to} hold the elements from {@code firstElement} on. */
    public record Segment(long from, long to, int firstElement, int firstHandle) {
        public boolean standsAlone() {
            return firstHandle != NOT_ALONE;
        }
    }

    private final ValueSource value;
    private final int size;
    private final int segments;
    private final long start;
    private final ByteBuffer entries;

    private ListIndex(ValueSource value, int size, int segments) {
        this.value = value;
        this.size = size;
        this.segments = segments;
        start = value.length() - bytesFor(segments);
        if (segments < 0 || start < 0) {
            throw new Failure("its index is damaged");
        }
        entries = RangeStream.bytesOf(value, start, segments * ENTRY_BYTES);
    }

    /** Reads the value's first byte and its index. Null if it has none. */
    public static @Nullable ListIndex of(ValueSource value) {
        if (value.length() <= FOOTER_BYTES || RangeStream.bytesOf(value, 0, 1).get() != VALUE_TAG) {
            return null;
        }
        ByteBuffer footer = RangeStream.bytesOf(value, value.length() - FOOTER_BYTES, FOOTER_BYTES);
        int size = footer.getInt();
        int segments = footer.getInt();
        return segments == 0 ? null : new ListIndex(value, size, segments);
    }

    /** The size of the index, with its footer. */
    public static long bytesFor(int segments) {
        return (long) segments * ENTRY_BYTES + FOOTER_BYTES;
    }

    /** How many elements the list has. */
    public int size() {
        return size;
    }

    public Segment segmentOf(int element) {
        int low = 0;
        int high = segments - 1;
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (segment(middle).firstElement <= element) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return segment(low);
    }

    /** Null unless the element is an array whose elements are aligned, as those of a large one are. */
    public @Nullable ArrayRange arrayAt(int element) {
        Segment segment = segmentOf(element);
        return segment.firstElement == element ? ArrayRange.at(value, segment.from + 1, segment.to) : null;
    }

    private Segment segment(int number) {
        int entry = number * ENTRY_BYTES;
        return new Segment(
                entries.getLong(entry),
                number + 1 < segments ? entries.getLong(entry + ENTRY_BYTES) : start,
                entries.getInt(entry + Long.BYTES),
                entries.getInt(entry + Long.BYTES + Integer.BYTES));
    }
}
