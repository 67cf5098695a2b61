package dev.offload.examples.wave;

import java.util.Arrays;

/** Values on a vertical section of the earth, in square cells. {@code x} runs along the surface, and {@code z} down. */
public final class Grid {
    static final double CELL_METRES = 10;

    interface Formula {
        double at(int x, int z);
    }

    private final int width;
    private final int depth;
    private final float[] values;

    /** Takes the array over. It holds one row after another. */
    Grid(int width, int depth, float[] values) {
        this.width = width;
        this.depth = depth;
        this.values = values;
    }

    static Grid of(int width, int depth, Formula formula) {
        float[] values = new float[width * depth];
        for (int z = 0; z < depth; z++) {
            for (int x = 0; x < width; x++) {
                values[z * width + x] = (float) formula.at(x, z);
            }
        }
        return new Grid(width, depth, values);
    }

    int width() {
        return width;
    }

    int depth() {
        return depth;
    }

    /** One row after another. */
    float[] toArray() {
        return values.clone();
    }

    /** Beyond an edge, the value at that edge goes on. */
    float at(int x, int z) {
        return values[clamp(z, depth) * width + clamp(x, width)];
    }

    /** A grid of the same size. */
    Grid derive(Formula formula) {
        return of(width, depth, formula);
    }

    Grid plus(Grid other) {
        return derive((x, z) -> at(x, z) + other.at(x, z));
    }

    public boolean hasSameBitsAs(Grid other) {
        return width == other.width && Arrays.equals(values, other.values);
    }

    /** The largest difference between two cells, as a share of the other grid's largest value. */
    double differenceFrom(Grid other) {
        double difference = 0;
        double peak = 0;
        for (int i = 0; i < values.length; i++) {
            difference = Math.max(difference, Math.abs(values[i] - other.values[i]));
            peak = Math.max(peak, Math.abs(other.values[i]));
        }
        return difference / peak;
    }

    private static int clamp(int index, int size) {
        return Math.max(0, Math.min(index, size - 1));
    }
}
