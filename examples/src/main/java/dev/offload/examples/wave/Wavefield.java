package dev.offload.examples.wave;

/**
 * Pressure that obeys the acoustic wave equation, p<sub>tt</sub> = v² ∇²p, by finite differences of second order in
 * time and fourth order in space. A border around the model absorbs what leaves it.
 */
final class Wavefield {
    /** Stable while a wave crosses less than 0.61 cells a step, which is up to 4,000 m/s. */
    static final double STEP_SECONDS = 0.0015;

    static final int BORDER_CELLS = 24;
    static final double OUTERMOST_DAMPING = 0.12;
    private static final int STENCIL_RADIUS = 2;

    /** Adding and subtracting this rounds off the subnormal numbers ahead of a wave, which processors are slow at. */
    static final float NOISE_FLOOR = 1e-18f;

    private final int width;
    private final int depth;
    private final int stride;
    private final float[] courantSquared;
    private final float[] damping;
    private float[] present;
    private float[] past;

    Wavefield(Grid velocity) {
        width = velocity.width();
        depth = velocity.depth();
        stride = width + 2 * BORDER_CELLS;
        int cells = stride * (depth + 2 * BORDER_CELLS);
        courantSquared = new float[cells];
        damping = new float[cells];
        present = new float[cells];
        past = new float[cells];
        for (int z = -BORDER_CELLS; z < depth + BORDER_CELLS; z++) {
            for (int x = -BORDER_CELLS; x < width + BORDER_CELLS; x++) {
                double courant = velocity.at(x, z) * STEP_SECONDS / Grid.CELL_METRES;
                courantSquared[index(x, z)] = (float) (courant * courant);
                damping[index(x, z)] = (float) (damping(x, width) * damping(z, depth));
            }
        }
    }

    float at(int x, int z) {
        return present[index(x, z)];
    }

    /** Adds a point source's share of the step that was just taken. */
    void inject(int x, int z, float strength) {
        present[index(x, z)] += courantSquared[index(x, z)] * strength;
    }

    void step() {
        int rows = present.length / stride;
        for (int row = STENCIL_RADIUS; row < rows - STENCIL_RADIUS; row++) {
            overwritePastWithFuture(row * stride + STENCIL_RADIUS, (row + 1) * stride - STENCIL_RADIUS);
        }
        float[] future = past;
        past = present;
        present = future;
    }

    /** The pressure inside the border, one row after another. */
    float[] snapshot() {
        float[] snapshot = new float[width * depth];
        for (int z = 0; z < depth; z++) {
            System.arraycopy(present, index(0, z), snapshot, z * width, width);
        }
        return snapshot;
    }

    private void overwritePastWithFuture(int from, int to) {
        float[] p = present;
        for (int i = from; i < to; i++) {
            float near = (p[i - 1] + p[i + 1]) + (p[i - stride] + p[i + stride]);
            float far = (p[i - 2] + p[i + 2]) + (p[i - 2 * stride] + p[i + 2 * stride]);
            float laplacian = 4f / 3 * near - 1f / 12 * far - 5 * p[i];
            float future = damping[i] * (2 * p[i] - damping[i] * past[i] + courantSquared[i] * laplacian);
            past[i] = (future + NOISE_FLOOR) - NOISE_FLOOR;
        }
    }

    private int index(int x, int z) {
        return (z + BORDER_CELLS) * stride + x + BORDER_CELLS;
    }

    /** Sets in gently, because a sudden loss would reflect too. */
    private static double damping(int position, int size) {
        double intoBorder = Math.max(0, Math.max(-position, position - (size - 1))) / (double) BORDER_CELLS;
        return 1 - OUTERMOST_DAMPING * intoBorder * intoBorder;
    }
}
