package dev.offload.internal.runtime.codec;

import static dev.offload.internal.runtime.codec.Samples.copy;
import static dev.offload.internal.runtime.codec.Samples.newCodec;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.offload.internal.recovery.Payload;
import dev.offload.internal.runtime.codec.Samples.Colour;
import dev.offload.internal.runtime.codec.Samples.Hooked;
import dev.offload.internal.runtime.codec.Samples.Node;
import dev.offload.internal.runtime.codec.Samples.Pair;
import java.time.DayOfWeek;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/** An old journal is matched by encoding its calls again. The digests are of what the first release wrote. */
class FormatOneKeysTest {
    static Object[] unordered() {
        Map<Object, Object> map = new HashMap<>();
        for (DayOfWeek day : DayOfWeek.values()) {
            map.put(new Pair<>(day, "x"), new Node(day.name(), map));
        }
        return new Object[] {map, map.keySet(), Map.of(1, 2, 3, 4, 5, 6).values(), new Hooked(Set.of("a", "b", "c"))};
    }

    static Object[] large() {
        double[] array = new double[100_000];
        return new Object[] {
            "é".repeat(50_000), array, List.of(array, new Hooked(new int[70_000])), Collections.nCopies(9, 1)
        };
    }

    /** A key rests on where the chunks end, too. */
    static long digestOf(Payload payload) {
        HashStream64 hash = Hashing.xxh3_64().hashStream();
        payload.chunks().forEach(hash::putByteArray);
        return hash.getAsLong();
    }

    @Test
    void theBytesAreThoseOfTheFirstRelease() {
        Codec codec = newCodec();
        assertThat(digestOf(codec.encodeAllAsFormatOne(StoredFormatTest.values())))
                .isEqualTo(-4147975659195955193L);
        assertThat(digestOf(codec.encodeAllAsFormatOne(unordered()))).isEqualTo(-7228447204414897780L);
        assertThat(digestOf(codec.encodeAllAsFormatOne(large()))).isEqualTo(-6298195282210602354L);
        assertThat(digestOf(codec.encodeAsFormatOne(unordered()))).isEqualTo(6778646123276650286L);
    }

    @Test
    void aCopyThatATaskPassesOnHasTheBytesThatItHadThen() {
        Object[] arguments = {
            unordered()[0], Set.of(Colour.values()), new HashSet<>(List.of(DayOfWeek.values())), List.of(1)
        };
        assertThat(digestOf(newCodec().encodeAllAsFormatOne(copy(arguments)))).isEqualTo(9047158403667973857L);
    }

    @Test
    void whatTheFirstReleaseRefusedHasNoBytes() {
        Codec codec = newCodec();
        assertThat(codec.encodeAsFormatOne(List.of(new SplittableRandom(1)))).isNull();
        assertThat(codec.decode(codec.encodeAsFormatOne(new Hooked(1)))).isEqualTo(new Hooked(1));
    }
}
