package dev.offload.benchmarks.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SamplesTest {
    @Test
    void theMedianIsTheMiddleOrTheMeanOfTheTwoMiddles() {
        assertThat(new Samples(List.of(90.0, 1.0, 2.0)).describe()).isEqualTo("2 (1 to 90)");
        assertThat(new Samples(List.of(90.0, 3.0, 1.0, 2.0)).describe()).isEqualTo("2.5 (1 to 90)");
    }

    @Test
    void figuresHaveThreeDigitsAndNoExponent() {
        assertThat(Stream.of(1_234_567.0, 999.6, 14.04, 0.012345).map(Samples::format))
                .containsExactly("1,230,000", "1,000", "14", "0.0123");
    }
}
