package dev.offload.internal.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({
        "500ms, PT0.5S",
        "1.5s, PT1.5S",
        "1h30m, PT1H30M",
        "' 1 H  30 MIN ', PT1H30M",
        "1m1ms, PT1M0.001S",
        "2d, PT48H",
        "1 Hour 30 minutes, PT1H30M",
        "5sec, PT5S",
        ".5s, PT0.5S",
        "2µs, PT0.000002S",
        "3us 1ns, PT0.000003001S"
    })
    void readsWhatPeopleType(String text, Duration expected) {
        assertThat(Durations.parse(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "30", "s", "-1s", "1,5s", "1h30", "3 weeks", "1h 5 moons", "PT1S", "1e3s"})
    void showsHowToWriteOne(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Durations.parse(text))
                .withMessage("'" + text + "' is not a duration. Write it like 500ms, 30s or 1h30m.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0s", "0.5ns", "3651d", "99999999999999999999999h"})
    void namesItsBounds(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Durations.parse(text))
                .withMessage("'" + text + "' must be more than 0, and at most 3650d");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1ns", "1001us", "1500ms", "61s", "90m", "25h", "3650d"})
    void writesTheLargestUnitThatDivides(String text) {
        assertThat(Durations.format(Durations.parse(text))).isEqualTo(text);
    }
}
