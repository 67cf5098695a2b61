package dev.offload.benchmarks;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableTest {
    @ParameterizedTest
    @CsvSource({"5, -1", "6, 0", "10, 1", "21, 5", "100, 39"})
    void theIntervalIsThatOfTheSignTest(int samples, int below) {
        assertEquals(below, Table.samplesBelowInterval(samples));
    }
}
