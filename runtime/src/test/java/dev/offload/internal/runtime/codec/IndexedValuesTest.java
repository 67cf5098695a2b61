package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.run.journal.Texts;
import dev.offload.internal.runtime.codec.Samples.Colour;
import dev.offload.internal.runtime.codec.Samples.Pair;
import dev.offload.internal.runtime.codec.bytes.ArrayDigest;
import dev.offload.internal.runtime.codec.bytes.ArrayRange;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import dev.offload.internal.runtime.codec.bytes.BufferElements;
import dev.offload.internal.runtime.codec.bytes.CodecException;
import dev.offload.internal.runtime.codec.bytes.ListIndex;
import dev.offload.internal.runtime.codec.bytes.PayloadSource;
import dev.offload.internal.runtime.codec.bytes.ValueSink;
import dev.offload.internal.runtime.codec.bytes.ValueSource;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Values that are written to a sink, and read in parts or in place. */
class IndexedValuesTest {
    private final Codec codec = newCodec();

    @Test
    @SuppressWarnings("JdkObsolete")
    void oneElementIsReadFromItsOwnRangeInEveryKindOfList() {
        List<long[]> buckets = new ArrayList<>();
        IntStream.range(0, 20).forEach(i -> buckets.add(longs(i, 5000 + i)));
        for (Object list : List.of(
                buckets,
                List.copyOf(buckets),
                new LinkedList<>(buckets),
                Arrays.asList(buckets.toArray()),
                Collections.unmodifiableList(buckets),
                buckets.toArray(long[][]::new))) {
            Payload encoded = codec.encodeIndexed(list);
            for (int i : new int[] {0, 7, 19}) {
                CountingSource source = new CountingSource(encoded);
                assertThat(codec.decodePart(source, i)).isEqualTo(buckets.get(i));
                assertThat(source.bytesAskedFor).isBetween(40_000L, 41_000L);
            }
            assertThat(codec.decode(encoded))
                    .hasSameClassAs(codec.decode(codec.encode(list)))
                    .usingRecursiveComparison()
                    .isEqualTo(list);
        }
    }

    @Test
    void smallElementsShareSegmentsAndAddLittle() {
        List<Pair<Colour, Integer>> rows = IntStream.range(0, 50_000)
                .mapToObj(i -> new Pair<>(Colour.BLUE, i))
                .toList();
        Payload encoded = codec.encodeIndexed(rows);
        CountingSource source = new CountingSource(encoded);

        assertThat(codec.decodePart(source, 33_333)).isEqualTo(rows.get(33_333));
        assertThat(source.bytesAskedFor).isLessThan(20_000);
        assertThat(encoded.length()).isLessThan(codec.encode(rows).length() * 102 / 100);
        assertThat(codec.decode(encoded)).isEqualTo(rows);
    }

    @Test
    void whatElementsShareStaysSharedAndIsReadFromTheWhole() {
        long[] common = longs(1, 3000);
        List<Object> list = new ArrayList<>(List.of(common, longs(2, 3000), common, longs(3, 3000)));
        list.add(new Object[] {list});
        Payload encoded = codec.encodeIndexed(list);
        PayloadSource source = new PayloadSource(encoded);

        List<?> whole = (List<?>) codec.decode(encoded);
        assertThat(whole.get(2)).isSameAs(whole.get(0));
        assertThat(((Object[]) whole.get(4))[0]).isSameAs(whole);
        assertThat(IntStream.range(0, 5)
                        .mapToObj(i -> ListIndex.of(source).segmentOf(i).standsAlone()))
                .containsExactly(true, true, false, true, false);
        assertThat(codec.decodePart(source, 2)).isEqualTo(common);
        assertThat(((Object[]) codec.decodePart(source, 4))[0]).isInstanceOf(ArrayList.class);
    }

    @Test
    void everyKindOfValueIsTheSameAsAPart() {
        List<Object> list = new ArrayList<>();
        for (Object value : StoredFormatTest.values()) {
            list.addAll(Arrays.asList(value, new byte[17_000]));
        }
        Payload encoded = codec.encodeIndexed(list);

        assertThat(IntStream.range(0, list.size())
                        .mapToObj(i -> codec.decodePart(new PayloadSource(encoded), i))
                        .toArray())
                .isEqualTo(list.toArray());
        List<?> joined = (List<?>) codec.decode(Codec.listOf(List.of(encoded, encoded)));
        assertThat(((List<?>) joined.get(1)).toArray()).isEqualTo(list.toArray());
    }

    @Test
    void aPartOfAValueWithoutAnIndexComesFromTheWholeAndAMissingOneIsNamed() {
        List<String> list = List.of("a", "b");

        assertThat(codec.decodePart(new PayloadSource(codec.encodeAsFormatOne(list)), 1))
                .isEqualTo("b");
        for (Payload encoded : List.of(codec.encode(list), codec.encodeIndexed(list))) {
            assertThatThrownBy(() -> codec.decodePart(new PayloadSource(encoded), 2))
                    .hasMessage("Input.part asks for element 2 of a list of size 2");
        }
        assertThatThrownBy(() -> codec.decodePart(new PayloadSource(codec.encodeIndexed(List.of())), 0))
                .hasMessageContaining("size 0");
    }

    @Test
    void largeArraysCanBeViewedInPlace() {
        long[] array = longs(5, 3001);
        Payload alone = codec.encodeIndexed(array);
        Payload inList = codec.encodeIndexed(List.of("odd", new byte[4099], array, new long[1]));
        ListIndex index = ListIndex.of(new PayloadSource(inList));

        assertThat(viewOf(alone, ArrayRange.of(new PayloadSource(alone)))).isEqualTo(LongBuffer.wrap(array));
        assertThat(viewOf(inList, index.arrayAt(2))).isEqualTo(LongBuffer.wrap(array));
        assertThat(index.arrayAt(0)).isNull();
        assertThat(ArrayRange.of(new PayloadSource(inList))).isNull();
        byte[] header = ArrayRange.headerOf(ArrayType.of(new int[1]));
        assertThat(codec.decode(Payload.of(List.of(header, new byte[] {7, 0, 0, 0}))))
                .isEqualTo(new int[] {7});
    }

    @Test
    void aLargeValueGoesToTheSinkInBulkAndASmallOneNever() {
        long[] array = longs(1, 100_000);
        List<Object> value = List.of("first", array, new BufferElements(LongBuffer.wrap(array)), 3);
        RecordingSink sink = new RecordingSink();

        assertThat(codec.decode(codec.encodeIndexed(List.of(1, 2), sink, 100))).isEqualTo(List.of(1, 2));
        assertThat(sink.arrays).isEmpty();
        assertThat(codec.encodeIndexed(value, sink, 100)).isNull();
        assertThat(sink.arrays).anyMatch(given -> given == array);
        Payload written = Payload.of(sink.chunks);
        assertThat(Texts.unpack(written)).isEqualTo(Texts.unpack(codec.encodeIndexed(value)));
        assertThat(((List<?>) codec.decode(new PayloadSource(written))).toArray())
                .isEqualTo(new Object[] {"first", array, array, 3});
        assertThat(codec.encodeIndexed("a".repeat(101), new RecordingSink(), 100))
                .isNull();
    }

    @Test
    void aValueThatIsWrittenTwiceRestartsTheSink() {
        RecordingSink sink = new RecordingSink();
        Cached cached = new Cached();
        cached.cache = Thread.currentThread();

        assertThat(codec.encodeIndexed(List.of(new long[10_000], cached), sink, 100))
                .isNull();
        assertThat((List<?>) codec.decode(Payload.of(sink.chunks))).hasSize(2);
    }

    @Test
    void whatASinkThrowsComesOutUnchangedAndBytesThatEndEarlyAreReported() {
        RuntimeException full = new IllegalStateException("the disk is full");
        ValueSink sink = new RecordingSink() {
            @Override
            public void writeElements(Object array, int from, int count) {
                throw full;
            }
        };

        assertThatThrownBy(() -> codec.encodeIndexed(List.of(new long[10_000]), sink, 100))
                .isSameAs(full);
        List<byte[]> chunks = codec.encodeIndexed(new long[100_000]).chunks();
        assertThatThrownBy(() -> codec.decode(new PayloadSource(Payload.of(chunks.subList(0, 2)))))
                .isInstanceOf(CodecException.class)
                .hasMessageContaining("end too early");
    }

    @Test
    void aDigestSeesTheContentButNotItsPlaceOrItsHashOrderOrACache() {
        long[] array = longs(1, 10_000);
        ArrayDigest streamed = new ArrayDigest(ArrayType.of(array));
        ArrayType.of(array).streamElements(array, new byte[1000], streamed::add);
        Map<Integer, Integer> roomy = new HashMap<>(4096);
        Stream.of(1, 17, 33, 2).forEach(key -> roomy.put(key, key));
        Cached cached = new Cached();
        long empty = codec.digest(cached);
        cached.cache = "filled";

        assertThat(codec.digest(array))
                .isEqualTo(streamed.get())
                .isEqualTo(codec.digest(new BufferElements(LongBuffer.wrap(array))))
                .isNotEqualTo(codec.digest(longs(2, 10_000)));
        assertThat(codec.digest(roomy)).isEqualTo(codec.digest(new HashMap<>(roomy)));
        assertThat(codec.digest(cached)).isEqualTo(empty);
        cached.count++;
        assertThat(codec.digest(cached)).isNotEqualTo(empty);
    }

    private static long[] longs(long first, int length) {
        return LongStream.range(first, first + length).toArray();
    }

    private static LongBuffer viewOf(Payload value, ArrayRange range) {
        assertThat(range.offset() % Long.BYTES).isZero();
        ByteBuffer elements = Texts.unpack(value)
                .slice((int) range.offset(), (int) range.type().bytes());
        return elements.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }

    static final class Cached {
        int count;
        transient Object cache;
    }

    private static final class CountingSource implements ValueSource {
        private final ValueSource source;
        long bytesAskedFor;

        CountingSource(Payload value) {
            source = new PayloadSource(value);
        }

        @Override
        public long length() {
            return source.length();
        }

        @Override
        public Range read(long offset, long length) {
            bytesAskedFor += length;
            return source.read(offset, length);
        }
    }

    /** Its chunks end in the middle of elements. */
    private static class RecordingSink implements ValueSink {
        final List<Object> arrays = new ArrayList<>();
        final List<byte[]> chunks = new ArrayList<>();

        @Override
        public void writeElements(Object array, int from, int count) {
            arrays.add(array);
            Object part = Array.newInstance(array.getClass().getComponentType(), count);
            System.arraycopy(array, from, part, 0, count);
            ArrayType.of(part).streamElements(part, new byte[1000], (bytes, length) -> {
                chunks.add(Arrays.copyOfRange(bytes, 0, length / 3));
                chunks.add(Arrays.copyOfRange(bytes, length / 3, length));
            });
        }

        @Override
        public void restart() {
            chunks.clear();
        }
    }
}
