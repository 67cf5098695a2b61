package dev.offload.examples.wave;

import java.util.List;

/** The speed of sound in the ground, in metres a second. */
public final class VelocityModel {
    static final double SLOWEST = 1800;
    static final double FASTEST = 3400;

    private static final int WIDTH_CELLS = 240;
    private static final int DEPTH_CELLS = 110;
    private static final int SMOOTHING_RADIUS_CELLS = 4;

    private record Layer(double bottomMetres, double velocity) {}

    private static final List<Layer> LAYERS = List.of(
            new Layer(240, SLOWEST),
            new Layer(430, 2150),
            new Layer(580, 2550),
            new Layer(730, 2250),
            new Layer(880, 2900));

    private VelocityModel() {}

    /** Sediments that were folded into an arch, and then cut by a fault whose right side slid down. */
    public static Grid faultedLayers() {
        return Grid.of(WIDTH_CELLS, DEPTH_CELLS, (x, z) -> {
            // A mean over the cell's height keeps a sloping layer from scattering like a staircase.
            double sum = 0;
            for (int quarter = 0; quarter < 4; quarter++) {
                sum += velocityAt(x * Grid.CELL_METRES, (z + quarter / 4.0) * Grid.CELL_METRES);
            }
            return sum / 4;
        });
    }

    /** What is known before imaging: the travel times, but no edges. Times add up, so it is slowness that is blurred. */
    static Grid smoothed(Grid velocity) {
        Grid slowness = velocity.derive((x, z) -> 1 / velocity.at(x, z));
        Grid blurred = blur(blur(slowness));
        return blurred.derive((x, z) -> 1 / blurred.at(x, z));
    }

    private static double velocityAt(double xMetres, double zMetres) {
        double fromCrest = (xMetres - 750) / 380;
        double uplift = 0.17 * zMetres * StrictMath.exp(-fromCrest * fromCrest);
        double slip = xMetres > 1300 + 0.55 * zMetres ? 80 : 0;
        double depthWhenLaid = zMetres + uplift - slip;
        for (Layer layer : LAYERS) {
            if (depthWhenLaid < layer.bottomMetres()) {
                return layer.velocity();
            }
        }
        return FASTEST;
    }

    private static Grid blur(Grid grid) {
        Grid across = meanAlong(grid, 1, 0);
        return meanAlong(across, 0, 1);
    }

    private static Grid meanAlong(Grid grid, int stepX, int stepZ) {
        return grid.derive((x, z) -> {
            double sum = 0;
            for (int i = -SMOOTHING_RADIUS_CELLS; i <= SMOOTHING_RADIUS_CELLS; i++) {
                sum += grid.at(x + i * stepX, z + i * stepZ);
            }
            return sum / (2 * SMOOTHING_RADIUS_CELLS + 1);
        });
    }
}
