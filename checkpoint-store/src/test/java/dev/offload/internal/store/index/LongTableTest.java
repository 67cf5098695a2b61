package dev.offload.internal.store.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LongTableTest {
    @Test
    void itAgreesWithAMapOnTheHeapAndBeyondIt(@TempDir Path scratch) {
        SplittableRandom random = new SplittableRandom(1);
        Map<Long, Long> expected = new HashMap<>();
        try (LongTable table = new LongTable(scratch)) {
            for (long value = 1; value <= 300_000; value++) {
                long hash = random.nextInt(200_000) * 0x9E37_79B9_7F4A_7C15L;
                table.put(hash, value);
                expected.put(hash, value);
            }

            assertThat(expected)
                    .allSatisfy((hash, value) -> assertThat(table.get(hash)).isEqualTo(value));
            assertThat(table.get(12345)).isZero();
        }
        assertThat(scratch).isEmptyDirectory();
    }
}
