package dev.offload.internal.runtime.codec;

import dev.offload.internal.runtime.codec.bytes.Span;
import dev.offload.internal.runtime.codec.graph.GraphWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows the encoding of a call's arguments, to find those that share no object with the others. It allocates nothing meanwhile. */
final class SpanFinder {
    private long[] ends = {};
    private int[] handlesAtEnd = {};
    private int[] lowestReferences = {};
    private long start;
    private int written;

    void begin(int values, long offset) {
        if (values > ends.length) {
            ends = new long[values];
            handlesAtEnd = new int[values];
            lowestReferences = new int[values];
        }
        start = offset;
        written = 0;
    }

    void onWritten(long offset, @Nullable GraphWriter writer) {
        ends[written] = offset;
        handlesAtEnd[written] = writer == null ? 0 : writer.nextHandle();
        lowestReferences[written++] = writer == null ? Integer.MAX_VALUE : writer.takeLowestReference();
    }

    List<Span> spans() {
        Deque<Span> spans = new ArrayDeque<>();
        int end = written;
        int lowest = Integer.MAX_VALUE;
        for (int first = written - 1; first >= 0; first--) {
            lowest = Math.min(lowest, lowestReferences[first]);
            if (first == 0 || lowest >= handlesAtEnd[first - 1]) {
                spans.addFirst(new Span(first, end, first == 0 ? start : ends[first - 1], ends[end - 1]));
                end = first;
            }
        }
        return List.copyOf(spans);
    }
}
