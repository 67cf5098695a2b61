package dev.offload.examples.wave;

import static dev.offload.examples.wave.Shot.STEPS;
import static dev.offload.examples.wave.Shot.STEPS_PER_SNAPSHOT;
import static dev.offload.examples.wave.Wavefield.BORDER_CELLS;

import dev.offload.device.Device;
import dev.offload.device.DeviceArray;
import dev.offload.device.Kernel;
import dev.offload.device.KernelSource;
import dev.offload.device.Range;
import java.util.List;
import java.util.function.DoubleConsumer;

/** A {@link Shot} in kernels. Only the receivers' gains go to the device, and only the image comes back. */
final class DeviceShot {
    private static final KernelSource KERNELS = KernelSource.resource(DeviceShot.class, "wave.cu", "wave.cl");

    private final Device device;
    private final int width;
    private final int depth;
    private final int stride;
    private final int rows;
    private final int origin;
    private final DeviceArray<float[]> echoes;
    private final DeviceArray<float[]> sourceSnapshots;

    DeviceShot(Device device, int width, int depth) {
        this.device = device;
        this.width = width;
        this.depth = depth;
        stride = width + 2 * BORDER_CELLS;
        rows = depth + 2 * BORDER_CELLS;
        origin = BORDER_CELLS * stride + BORDER_CELLS;
        echoes = zeros((STEPS + 1) * width);
        sourceSnapshots = zeros(STEPS / STEPS_PER_SNAPSHOT * width * depth);
    }

    /** As {@link Shot#image}. {@code progress} counts launches, which run ahead of the device. */
    Grid image(DeviceArray<float[]> earth, DeviceArray<float[]> smoothEarth, int sourceX, DoubleConsumer progress) {
        fire(new Field(earth), new Field(smoothEarth), sourceX, progress);
        return Shot.sharpened(migrate(new Field(smoothEarth), progress));
    }

    private void fire(Field actual, Field smooth, int sourceX, DoubleConsumer progress) {
        DeviceArray<float[]> gains = device.upload(Shot.receiverGains(width, sourceX));
        for (int step = 0; step < STEPS; step++) {
            if (step % STEPS_PER_SNAPSHOT == 0) {
                int number = step / STEPS_PER_SNAPSHOT;
                kernel("snapshot")
                        .launch(
                                Range.of(width, depth),
                                sourceSnapshots,
                                number,
                                smooth.present,
                                origin,
                                stride,
                                width,
                                depth);
            }
            float pulse = Ricker.at(step * Wavefield.STEP_SECONDS);
            for (Field field : List.of(actual, smooth)) {
                field.step();
                kernel("inject").launch(Range.of(1), field.present, field.courantSquared, origin + sourceX, pulse);
            }
            kernel("record")
                    .launch(Range.of(width), echoes, step + 1, gains, actual.present, smooth.present, origin, width);
            progress.accept((step + 1) / (2.0 * STEPS));
        }
    }

    private Grid migrate(Field reversed, DoubleConsumer progress) {
        DeviceArray<float[]> image = zeros(width * depth);
        for (int step = STEPS - 2; step >= 0; step--) {
            reversed.step();
            kernel("play_back")
                    .launch(Range.of(width), reversed.present, reversed.courantSquared, echoes, step, origin, width);
            if (step % STEPS_PER_SNAPSHOT == 0) {
                int number = step / STEPS_PER_SNAPSHOT;
                kernel("correlate")
                        .launch(
                                Range.of(width, depth),
                                image,
                                sourceSnapshots,
                                number,
                                reversed.present,
                                origin,
                                stride,
                                width,
                                depth);
            }
            progress.accept(1 - step / (2.0 * STEPS));
        }
        return new Grid(width, depth, image.read());
    }

    private Kernel kernel(String name) {
        return device.kernel(KERNELS, name);
    }

    private DeviceArray<float[]> zeros(int length) {
        return device.allocate(float[].class, length);
    }

    /** A {@link Wavefield} in device memory. */
    private final class Field {
        private final Range all = Range.of(stride, rows);
        private final DeviceArray<float[]> courantSquared = zeros(stride * rows);
        private final DeviceArray<float[]> damping = zeros(stride * rows);
        private DeviceArray<float[]> present = zeros(stride * rows);
        private DeviceArray<float[]> past = zeros(stride * rows);

        Field(DeviceArray<float[]> velocity) {
            float secondsPerMetre = (float) (Wavefield.STEP_SECONDS / Grid.CELL_METRES);
            float outermost = (float) Wavefield.OUTERMOST_DAMPING;
            kernel("prepare")
                    .launch(
                            all,
                            courantSquared,
                            damping,
                            velocity,
                            width,
                            depth,
                            BORDER_CELLS,
                            secondsPerMetre,
                            outermost);
        }

        void step() {
            kernel("advance").launch(all, past, present, courantSquared, damping, stride, rows, Wavefield.NOISE_FLOOR);
            DeviceArray<float[]> future = past;
            past = present;
            present = future;
        }
    }
}
