package dev.offload.examples.wave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DemoOptionsTest {
    @Test
    void readsEveryFlag() {
        assertThat(DemoOptions.parse("--no-kill", "--image", "a.png", "--shots", "3", "--device"))
                .isEqualTo(new DemoOptions(3, Path.of("a.png"), false, true));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "7, 4"})
    void onlyTheMiddleShotKills(int shots, int middle) {
        DemoOptions options = DemoOptions.parse("--shots", String.valueOf(shots));

        assertThat(IntStream.rangeClosed(1, shots).filter(options::killsRank)).containsExactly(middle);
    }

    @ParameterizedTest
    @CsvSource({
        "--shots, needs a value",
        "--shots 0, from 1",
        "--shots many, not 'many'",
        "--image absent/a.png, a folder that exists",
        "--fast, unknown option '--fast'"
    })
    void saysWhatIsWrong(String line, String message) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DemoOptions.parse(line.split(" ")))
                .withMessageContaining(message);
    }
}
