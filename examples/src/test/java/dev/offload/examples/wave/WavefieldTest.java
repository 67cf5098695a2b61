package dev.offload.examples.wave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WavefieldTest {
    private static final int SOURCE_X = 10;
    private static final int LINE_Z = 30;

    /** A pulse in two dimensions peaks a little late, but equally so at any distance. */
    @ParameterizedTest
    @ValueSource(doubles = {VelocityModel.SLOWEST, VelocityModel.FASTEST})
    void theDirectWaveTakesDistanceOverVelocity(double velocity) {
        int near = peakStep(trace(velocity, 200), 0);
        int far = peakStep(trace(velocity, 800), 0);

        assertThat((far - near) * Wavefield.STEP_SECONDS).isCloseTo(600 / velocity, withinPercentage(1));
        assertThat(far * Wavefield.STEP_SECONDS - Ricker.DELAY_SECONDS).isCloseTo(800 / velocity, withinPercentage(3));
    }

    @Test
    void amplitudeFallsWithTheRootOfDistance() {
        float[] near = trace(2500, 200);
        float[] far = trace(2500, 800);

        assertThat(near[peakStep(near, 0)] / far[peakStep(far, 0)]).isCloseTo(2, withinPercentage(5));
    }

    /** In fast rock the border is little more than one wave thick, and absorbs less well. */
    @ParameterizedTest
    @CsvSource({VelocityModel.SLOWEST + ", 0.03", VelocityModel.FASTEST + ", 0.08"})
    void theBorderSendsLittleBack(double velocity, float limit) {
        float[] trace = trace(velocity, 200);
        int direct = peakStep(trace, 0);
        int echo = peakStep(trace, direct + (int) (0.1 / Wavefield.STEP_SECONDS));

        assertThat(Math.abs(trace[echo] / trace[direct])).isLessThan(limit);
    }

    /** The pressure at each step, at some distance from a shot in uniform rock. */
    private static float[] trace(double velocity, double distanceMetres) {
        Wavefield field = new Wavefield(Grid.of(100, 2 * LINE_Z, (x, z) -> velocity));
        float[] trace = new float[800];
        for (int step = 0; step < trace.length; step++) {
            trace[step] = field.at(SOURCE_X + (int) (distanceMetres / Grid.CELL_METRES), LINE_Z);
            field.step();
            field.inject(SOURCE_X, LINE_Z, Ricker.at(step * Wavefield.STEP_SECONDS));
        }
        return trace;
    }

    private static int peakStep(float[] trace, int from) {
        int peak = from;
        for (int step = from; step < trace.length; step++) {
            if (Math.abs(trace[step]) > Math.abs(trace[peak])) {
                peak = step;
            }
        }
        return peak;
    }
}
