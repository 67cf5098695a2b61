package dev.offload.internal.runtime.call;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.HashStream128;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Codec;
import dev.offload.internal.runtime.codec.bytes.ArrayType;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DistributedArrayTest {
    /** The first is the shortest array that is large. */
    @ParameterizedTest
    @ValueSource(ints = {(1 << 18) - 1, 1 << 18, 300_001})
    void aLargeOneGoesIntoAKeyAsInFormatOne(int length) {
        Codec codec = new Codec(getClass().getClassLoader());
        int[] array = new SplittableRandom(1).ints(length).toArray();
        Payload encoded = requireNonNull(codec.encodeAsFormatOne(array));
        HashStream128 expected = Hashing.xxh3_128().hashStream().putLong(encoded.length());
        encoded.chunks().stream()
                .map(Hashing.xxh3_128()::hashBytesTo128Bits)
                .forEach(key -> expected.putLong(key.getMostSignificantBits()).putLong(key.getLeastSignificantBits()));

        DistributedArray kept = DistributedArray.of(array, requireNonNull(ArrayType.of(array)), codec);
        HashStream128 actual = Hashing.xxh3_128().hashStream().putLong(kept.length());
        kept.bytes().chunks().forEach(actual::putBytes);
        assertThat(actual.get()).isEqualTo(expected.get());
    }
}
