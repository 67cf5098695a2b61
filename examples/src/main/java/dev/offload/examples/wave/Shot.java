package dev.offload.examples.wave;

import java.util.function.DoubleConsumer;

/**
 * One seismic shot, modelled and then imaged by reverse-time migration. The shot's wave runs forwards in time, and the
 * echoes that were recorded at the surface run backwards. Where the two meet, there is a reflector.
 */
final class Shot {
    static final int STEPS = 800;

    /** The waves are slow enough to be compared this seldom, which saves memory. */
    static final int STEPS_PER_SNAPSHOT = 4;

    /** Receivers fade out towards this distance. Farther off they would hear waves that were bent, not reflected. */
    private static final double LONGEST_OFFSET_METRES = 1000;

    private static final int SURFACE = 0;

    private final Grid earth;
    private final Grid smoothEarth;
    private final int sourceX;
    private final float[][] echoes;
    private final float[][] sourceSnapshots = new float[STEPS / STEPS_PER_SNAPSHOT][];

    private Shot(Grid earth, int sourceX) {
        this.earth = earth;
        this.smoothEarth = VelocityModel.smoothed(earth);
        this.sourceX = sourceX;
        this.echoes = new float[STEPS + 1][earth.width()];
    }

    /**
     * The reflectors that a shot at {@code sourceX} lights up: positive where the rock below is faster.
     *
     * @param progress is told the fraction of the time steps that is done
     */
    static Grid image(Grid earth, int sourceX, DoubleConsumer progress) {
        Shot shot = new Shot(earth, sourceX);
        shot.fire(progress);
        return sharpened(shot.migrate(progress));
    }

    /** The smooth earth carries the direct wave and no echoes, so the difference of the two is the echoes alone. */
    private void fire(DoubleConsumer progress) {
        Wavefield actual = new Wavefield(earth);
        Wavefield smooth = new Wavefield(smoothEarth);
        float[] gains = receiverGains(earth.width(), sourceX);
        for (int step = 0; step < STEPS; step++) {
            if (step % STEPS_PER_SNAPSHOT == 0) {
                sourceSnapshots[step / STEPS_PER_SNAPSHOT] = smooth.snapshot();
            }
            float pulse = Ricker.at(step * Wavefield.STEP_SECONDS);
            actual.step();
            actual.inject(sourceX, SURFACE, pulse);
            smooth.step();
            smooth.inject(sourceX, SURFACE, pulse);
            for (int x = 0; x < earth.width(); x++) {
                echoes[step + 1][x] = gains[x] * (actual.at(x, SURFACE) - smooth.at(x, SURFACE));
            }
            progress.accept((step + 1) / (2.0 * STEPS));
        }
    }

    private Grid migrate(DoubleConsumer progress) {
        Wavefield reversed = new Wavefield(smoothEarth);
        float[] correlation = new float[earth.width() * earth.depth()];
        for (int step = STEPS - 2; step >= 0; step--) {
            reversed.step();
            for (int x = 0; x < earth.width(); x++) {
                // A line of sources radiates the integral of its signal, so it is fed the derivative.
                reversed.inject(x, SURFACE, echoes[step][x] - echoes[step + 2][x]);
            }
            if (step % STEPS_PER_SNAPSHOT == 0) {
                addProduct(correlation, sourceSnapshots[step / STEPS_PER_SNAPSHOT], reversed.snapshot());
            }
            progress.accept(1 - step / (2.0 * STEPS));
        }
        return new Grid(earth.width(), earth.depth(), correlation);
    }

    static float[] receiverGains(int width, int sourceX) {
        float[] gains = new float[width];
        for (int x = 0; x < width; x++) {
            double offset = Math.min(1, Math.abs(x - sourceX) * Grid.CELL_METRES / LONGEST_OFFSET_METRES);
            double gain = 1 - offset * offset;
            gains[x] = (float) (gain * gain);
        }
        return gains;
    }

    private static void addProduct(float[] sum, float[] a, float[] b) {
        for (int i = 0; i < sum.length; i++) {
            sum[i] += a[i] * b[i];
        }
    }

    /** A Laplacian removes the haze of waves that travelled together. A gain with depth makes up for spreading. */
    static Grid sharpened(Grid image) {
        return image.derive((x, z) -> {
            float around = image.at(x - 1, z) + image.at(x + 1, z) + image.at(x, z - 1) + image.at(x, z + 1);
            return (4 * image.at(x, z) - around) * z * Math.sqrt(z);
        });
    }
}
