package dev.offload.internal.common.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offload.internal.settings.Sizes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
    @ParameterizedTest
    @CsvSource({
        "0,0",
        "100,100",
        "2 B,2",
        "3 bytes,3",
        ".5k,512",
        "4k,4096",
        "512M,536870912",
        "1.5GiB,1610612736",
        "' 1 tb ',1099511627776"
    })
    void readsSizesAsPeopleTypeThem(String text, long bytes) {
        assertThat(Sizes.parse(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1m", "m", "1x", "1,5g", "lots"})
    void refusesAnythingElse(String text) {
        assertThatThrownBy(() -> Sizes.parse(text)).hasMessageContaining("is not a size");
    }
}
