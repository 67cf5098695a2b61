package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.bytesOf;
import static dev.offload.internal.runtime.codec.Samples.copy;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.internal.runtime.codec.Samples.Pair;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeValuesTest {
    @ParameterizedTest
    @ValueSource(
            classes = {
                boolean.class,
                byte.class,
                short.class,
                char.class,
                int.class,
                long.class,
                float.class,
                double.class
            })
    void arraysCrossChunksAtAnyDepth(Class<?> elementType) {
        for (int length : new int[] {0, 1, 4096, 32_768, 32_769, 300_001}) {
            Object array = randomArray(elementType, length);
            assertThat(Objects.deepEquals(copy(array), array)).isTrue();
            assertThat(Objects.deepEquals(copy(new Pair<>("odd", array)).second(), array))
                    .isTrue();
            assertThat(Objects.deepEquals(copy(new Hooked(array)).content, array))
                    .isTrue();
            assertThat(newCodec().encode(array).chunks())
                    .allMatch(chunk -> chunk.length > 0 && chunk.length <= Payload.MAX_CHUNK_BYTES);
        }
    }

    @Test
    void bytesMayArriveAFewAtATime() {
        Object[] values = {
            randomArray(double.class, 10_000),
            "é".repeat(50_000),
            IntStream.range(0, 20_000).mapToObj(i -> new Hooked("n" + i)).toList()
        };
        InputStream trickle = new ByteArrayInputStream(bytesOf(newCodec().encodeAll(values))) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, 3));
            }
        };
        assertThat(Arrays.deepEquals(newCodec().decodeAll(trickle), values)).isTrue();
    }

    @Test
    void aPayloadSplitsWhatIsTooLongForAChunk() {
        byte[] bytes = (byte[]) randomArray(byte.class, Payload.MAX_CHUNK_BYTES + 1);
        Payload payload = Payload.of(bytes);
        assertThat(payload.chunks()).extracting(chunk -> chunk.length).containsExactly(Payload.MAX_CHUNK_BYTES, 1);
        assertThat(bytesOf(payload)).isEqualTo(bytes);
        assertThat(Payload.of(new byte[0]).chunks()).isEmpty();
    }

    @Test
    void aCodecHoldsOnToNoValue() {
        Codec codec = newCodec();
        List<WeakReference<Object>> arrays = passThrough(codec);
        await().until(() -> {
            System.gc();
            return arrays.stream().allMatch(array -> array.refersTo(null));
        });
        assertThat(codec.decode(codec.encode(null))).isNull();
    }

    @Test
    @Tag("soak")
    void aValueMayExceedTwoGibibytes() {
        Codec codec = newCodec();
        Payload payload = codec.encode(multiplesOfSeven(300_000_000));
        assertThat(payload.length()).isGreaterThan(Integer.MAX_VALUE);
        long[] copy = (long[]) codec.decode(payload);
        assertThat(IntStream.range(0, copy.length)
                        .filter(i -> copy[i] == 7L * i)
                        .count())
                .isEqualTo(300_000_000);
    }

    private static List<WeakReference<Object>> passThrough(Codec codec) {
        int[] array = {1};
        List<Object> value = new ArrayList<>(List.of(array, new Hooked(array)));
        List<?> copy = (List<?>) codec.decode(codec.encode(value));
        return List.of(new WeakReference<>(array), new WeakReference<>(copy.get(0)));
    }

    private static long[] multiplesOfSeven(int length) {
        long[] array = new long[length];
        Arrays.setAll(array, i -> 7L * i);
        return array;
    }

    private static Object randomArray(Class<?> elementType, int length) {
        Random random = new Random(length);
        Object array = Array.newInstance(elementType, length);
        for (int i = 0; i < length; i++) {
            if (array instanceof boolean[] booleans) {
                booleans[i] = random.nextBoolean();
            } else if (array instanceof char[] chars) {
                chars[i] = (char) random.nextInt();
            } else {
                Array.setByte(array, i, (byte) random.nextInt());
            }
        }
        return array;
    }
}
