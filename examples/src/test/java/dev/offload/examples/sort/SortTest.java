package dev.offload.examples.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRuntime;
import dev.offload.examples.Ranks;
import dev.offload.examples.sort.Sort.Outcome;
import java.nio.LongBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SortTest {
    @ParameterizedTest
    @CsvSource({"4, 100000, 3", "2, 3, 16"})
    void sortsLargePartsAndEmptyOnes(int blocks, int hitsPerBlock, int buckets) {
        try (OffloadRuntime runtime = Ranks.start()) {
            Outcome outcome = Sort.sort(runtime, blocks, hitsPerBlock, buckets);

            assertThat(outcome.before().isInOrder()).isFalse();
            assertThat(outcome.after().count()).isEqualTo((long) blocks * hitsPerBlock);
            assertThat(outcome.isCorrect()).isTrue();
        }
    }

    @Test
    void theCheckFindsHitsThatAreOutOfOrderChangedOrLost() {
        Summary before = of(5, 0, 9, 2);

        assertThat(new Outcome(before, of(0, 2).followedBy(of()).followedBy(of(5, 9))))
                .matches(Outcome::isCorrect);
        assertThat(new Summary[] {of(0, 5, 2, 9), of(0, 5).followedBy(of(2, 9)), of(0, 3, 4, 9), of(2, 5, 9)})
                .noneMatch(after -> new Outcome(before, after).isCorrect());
    }

    private static Summary of(long... hits) {
        return Summary.of(LongBuffer.wrap(hits));
    }
}
