package dev.offload.internal.runtime.rank.gang;

import dev.offload.internal.runtime.codec.ValueScanner.Elements;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import org.jspecify.annotations.Nullable;

/**
 * Copies stretches out of a stored array, in ascending order. Short ones come from a window, since each read of the source
 * may be a fetch from another node.
 */
final class ElementReader {
    private static final int WINDOW_BYTES = 1 << 20;

    /** From here on a stretch is worth a read of its own. */
    private static final int LONG_STRETCH_BYTES = 256 * 1024;

    private final ValueSource source;
    private final Elements array;
    private final int elementBytes;
    private final int windowLength;
    private @Nullable Object window;
    private int windowStart;
    private int windowEnd;

    ElementReader(ValueSource source, Elements array) {
        this.source = source;
        this.array = array;
        elementBytes = (int) new ArrayType(array.type().tag(), 1).bytes();
        windowLength = Math.min(WINDOW_BYTES / elementBytes, array.type().length());
    }

    void copy(int from, Object target, int to, int count) {
        if (count >= LONG_STRETCH_BYTES / elementBytes) {
            read(from, target, to, count);
            return;
        }
        if (window == null) {
            window = new ArrayType(array.type().tag(), windowLength).zeros();
        }
        if (from + count > windowEnd) {
            windowStart = from;
            windowEnd = from + Math.min(windowLength, array.type().length() - from);
            read(windowStart, window, 0, windowEnd - windowStart);
        }
        System.arraycopy(window, from - windowStart, target, to, count);
    }

    private void read(int from, Object target, int to, int count) {
        try (ValueSource.Range range =
                source.read(array.offset() + (long) from * elementBytes, (long) count * elementBytes)) {
            range.readElements(target, to, count);
        }
    }
}
