package dev.offload.internal.runtime.rank.gang;

import dev.offload.internal.runtime.call.IndexRanges;
import dev.offload.internal.runtime.codec.ValueScanner;
import dev.offload.internal.runtime.codec.ValueScanner.Elements;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import java.lang.reflect.Array;
import java.util.BitSet;

/** Fills a member's part of an array from stored parts of any layout. It reads each in one pass, and only where it must. */
public final class PartAssembler {
    private final IndexRanges ranges;
    private final Object part;
    private final IndexSet wanted;
    /** The wanted elements by ascending index. For the built-in distributions, that is the part itself. */
    private final Object sorted;

    private final BitSet filled = new BitSet();
    private int firstGap = -1;

    PartAssembler(IndexRanges ranges, Object part) {
        this.ranges = ranges;
        this.part = part;
        wanted = new IndexSet(ranges);
        sorted = wanted.isAscending() ? part : Array.newInstance(part.getClass().getComponentType(), wanted.size());
    }

    /** Returns those elements of a value that is one array. */
    public static Object cut(ValueSource whole, IndexRanges ranges) {
        Elements array = new ValueScanner(whole).nextArray();
        PartAssembler assembler =
                new PartAssembler(ranges, Array.newInstance(array.type().type().getComponentType(), ranges.count()));
        assembler.addFrom(whole, array, IndexRanges.whole(array.type().length()));
        assembler.finish();
        return assembler.part;
    }

    /** {@code held} are the indices of the stored elements. */
    void addFrom(ValueSource source, Elements stored, IndexRanges held) {
        ElementReader reader = new ElementReader(source, stored);
        held.forEach((heldFirst, heldCount, heldAt) ->
                wanted.forEachWithin(heldFirst, heldCount, (first, count, at) -> {
                    reader.copy(heldAt + (first - heldFirst), sorted, at, count);
                    filled.set(at, at + count);
                }));
    }

    /** Returns an index that none of the stored parts had, or else -1. */
    int finish() {
        int gapAt = filled.nextClearBit(0);
        if (gapAt < wanted.size() || !wanted.isAscending()) {
            ranges.forEach((start, length, position) -> wanted.forEachWithin(start, length, (first, count, at) -> {
                if (gapAt >= at && gapAt < at + count) {
                    firstGap = first + (gapAt - at);
                }
                System.arraycopy(sorted, at, part, position, count);
            }));
        }
        return firstGap;
    }
}
