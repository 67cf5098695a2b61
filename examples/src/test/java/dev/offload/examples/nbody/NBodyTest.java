package dev.offload.examples.nbody;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRuntime;
import dev.offload.examples.Ranks;
import org.junit.jupiter.api.Test;

class NBodyTest {
    @Test
    void theDeviceFollowsPlainJava() {
        // The last tile is not full.
        Galaxy start = Galaxy.disc(150);
        Galaxy expected = NBody.inJava(start, 30);

        try (OffloadRuntime runtime = Ranks.startWithDevice()) {
            assertThat(NBody.onDevice(runtime, start, 30).differenceFrom(expected))
                    .isLessThan(NBody.TOLERANCE);
        }
        assertThat(NBody.inJava(start, 29).differenceFrom(expected)).isGreaterThan(10 * NBody.TOLERANCE);
    }

    @Test
    void twoBodiesCircleEachOther() {
        // At a distance of 2, each is pulled by 2 / (4 + 0.01)^1.5, and that is its speed squared.
        float speed = (float) Math.sqrt(2 / Math.pow(4.01, 1.5));
        Galaxy start = new Galaxy(new float[] {1, 0, 0, 1, -1, 0, 0, 1}, new float[] {0, speed, 0, 0, 0, -speed, 0, 0});
        Galaxy swapped =
                new Galaxy(new float[] {-1, 0, 0, 1, 1, 0, 0, 1}, new float[] {0, -speed, 0, 0, 0, speed, 0, 0});

        int stepsForHalfATurn = (int) Math.round(Math.PI / speed / 0.01);

        assertThat(NBody.inJava(start, stepsForHalfATurn).differenceFrom(swapped))
                .isLessThan(0.005);
    }
}
