package dev.offload.internal.runtime.rank.gang;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.Distribution;
import dev.offload.internal.runtime.call.IndexRanges;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.PayloadSource;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PartAssemblerTest {
    private static final int LENGTH = 1 << 20;

    private final ValueSource whole = new PayloadSource(new Codec(getClass().getClassLoader())
            .encodeIndexed(IntStream.range(0, LENGTH).toArray()));
    private final List<Long> reads = new ArrayList<>();

    @Test
    void aBlockReadsOnlyItself() {
        cut(Distribution.block());
        assertThat(reads.stream().mapToLong(Long::longValue).sum()).isBetween((long) LENGTH, LENGTH + 1024L);
    }

    @Test
    void aCyclicLayoutIsShortAndIsReadInFewPieces() {
        assertThat(cut(Distribution.blockCyclic(1)).pairs()).hasSize(4);
        assertThat(reads).hasSizeLessThan(8);
    }

    @Test
    void indicesMayComeInAnyOrderAndTwice() {
        cut((length, member, size) ->
                new SplittableRandom(1).ints(5000, 0, length).flatMap(i -> IntStream.of(i, i / 2, i)));
        assertThat(reads).hasSizeLessThan(8);
    }

    private IndexRanges cut(Distribution distribution) {
        IndexRanges ranges = IndexRanges.of(distribution, LENGTH, 1, 4);
        ValueSource counting = new ValueSource() {
            @Override
            public long length() {
                return whole.length();
            }

            @Override
            public Range read(long offset, long length) {
                reads.add(length);
                return whole.read(offset, length);
            }
        };
        assertThat(Arrays.mismatch(
                        (int[]) PartAssembler.cut(counting, ranges),
                        distribution.indices(LENGTH, 1, 4).toArray()))
                .isNegative();
        return ranges;
    }
}
