package dev.offload.examples.wave;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offload.OffloadRuntime;
import dev.offload.Task;
import dev.offload.examples.Ranks;
import java.util.List;
import org.junit.jupiter.api.Test;

class DeviceShotTest {
    private static final Grid EARTH = Grid.of(37, 30, (x, z) -> z < 15 + x / 8 ? 1800 : 2400);

    @Test
    void theDeviceSeesWhatPlainJavaDoes() {
        Grid expected = Survey.stackSequentially(EARTH, 2);

        try (OffloadRuntime runtime = Ranks.startWithDevice()) {
            List<Task<Grid>> shots =
                    WaveDemo.callShots(runtime, EARTH, DemoOptions.parse("--device", "--shots", "2", "--no-kill"));

            Grid first = shots.get(0).join();
            assertThat(first.plus(shots.get(1).join()).differenceFrom(expected)).isLessThan(WaveDemo.DEVICE_TOLERANCE);
            assertThat(first.differenceFrom(expected)).isGreaterThan(0.1);
        }
    }
}
