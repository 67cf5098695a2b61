package dev.offload.internal.runtime.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.internal.runtime.codec.Codec;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlainArgumentsTest {
    private static final int SECTION = (1 << 20) / Long.BYTES;

    private final Codec codec = new Codec(getClass().getClassLoader());

    @Test
    void everySectionOfALargeArrayCountsInItsPlace() {
        List<Integer> places = List.of(0, SECTION - 1, SECTION, 2 * SECTION - 1, 2 * SECTION, 2 * SECTION + 2);
        assertThat(places.stream().map(this::digestWithOneAt)).doesNotHaveDuplicates();
        assertThat(Stream.generate(() -> digestWithOneAt(SECTION)).limit(3).distinct())
                .hasSize(1);
    }

    private Object digestWithOneAt(int index) {
        long[] array = new long[2 * SECTION + 3];
        array[index] = 1;
        return PlainArguments.of(new Object[] {array}, codec).large().get(0).digest();
    }
}
