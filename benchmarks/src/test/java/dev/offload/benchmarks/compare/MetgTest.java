package dev.offload.benchmarks.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MetgTest {
    @ParameterizedTest
    @ValueSource(doubles = {0.3, 7, 64, 900, 50_000})
    void aFixedOverheadGivesTwiceThatFromAboveOrBelow(double overhead) {
        assertThat(Metg.search(64, compute -> compute + overhead).orElseThrow())
                .isCloseTo(2 * overhead, withinPercentage(7));
    }

    @Test
    void itInterpolatesBetweenTheTwoProbesAroundAHalf() {
        // 60% efficient at a granularity of 100, and 40% at 75.
        assertThat(Metg.search(60, compute -> compute >= 60 ? 100 : 75).orElseThrow())
                .isCloseTo(87.5, withinPercentage(1e-6));
    }

    @Test
    void aSlowProbeOfSmallerTasksDoesNotRaiseIt() {
        assertThat(Metg.search(60, compute -> compute == 60 ? 100 : 5000)).hasValue(100);
    }

    @Test
    void itLooksBelowADip() {
        assertThat(Metg.search(4096, compute -> compute > 1000 ? 2.1 * compute : compute + 8)
                        .orElseThrow())
                .isCloseTo(16, withinPercentage(7));
    }

    @Test
    void itGivesUpWhereEfficiencyNeverCrosses() {
        assertThat(Metg.search(64, compute -> 3 * compute)).isEmpty();
        assertThat(Metg.search(64, compute -> compute)).isEmpty();
    }
}
