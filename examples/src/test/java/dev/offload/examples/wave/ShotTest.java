package dev.offload.examples.wave;

import static java.util.Comparator.comparingDouble;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShotTest {
    @ParameterizedTest
    @CsvSource({"25, 2400", "50, 2400", "40, 1800"})
    void aReflectorAppearsAtItsDepthWithItsSign(int reflectorZ, double velocityBelow) {
        double velocityAbove = 2100;
        Grid earth = Grid.of(80, 70, (x, z) -> z < reflectorZ ? velocityAbove : velocityBelow);

        Grid image = Shot.image(earth, 40, done -> {});

        // With the wrong sign, this would find a side lobe of the pulse, two rows off.
        double sign = Math.signum(velocityBelow - velocityAbove);
        int strongest = IntStream.range(0, image.depth())
                .boxed()
                .max(comparingDouble(z -> sign * image.at(40, z)))
                .orElseThrow();
        // The reflector lies between two rows.
        assertThat(strongest).isBetween(reflectorZ - 1, reflectorZ);
    }

    @Test
    void uniformRockHasNoImage() {
        Grid image = Shot.image(Grid.of(20, 20, (x, z) -> 2048), 10, done -> {});

        assertThat(image.hasSameBitsAs(image.derive((x, z) -> 0))).isTrue();
    }
}
