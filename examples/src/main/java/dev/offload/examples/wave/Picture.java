package dev.offload.examples.wave;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleToIntFunction;
import javax.imageio.ImageIO;

/** Draws the earth above its image. It sets pixels and nothing else, so it needs no display and no fonts. */
final class Picture {
    private static final int PIXELS_PER_CELL = 4;
    private static final int GAP_PIXELS = 8;

    /** Values beyond this multiple of the root mean square are black or white, so that faint reflectors show too. */
    private static final double CLIP = 4;

    private Picture() {}

    static void write(Grid earth, Grid image, Path file) throws IOException {
        int panelHeight = earth.depth() * PIXELS_PER_CELL;
        BufferedImage picture = new BufferedImage(
                earth.width() * PIXELS_PER_CELL, 2 * panelHeight + GAP_PIXELS, BufferedImage.TYPE_INT_RGB);
        double clip = CLIP * rootMeanSquare(image);
        paint(picture, 0, earth, Picture::rockColour);
        paint(picture, panelHeight + GAP_PIXELS, image, value -> grey(0.5 + 0.5 * value / clip));
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(picture, "png", out);
        }
    }

    private static void paint(BufferedImage picture, int top, Grid grid, DoubleToIntFunction colour) {
        for (int row = 0; row < grid.depth() * PIXELS_PER_CELL; row++) {
            for (int column = 0; column < picture.getWidth(); column++) {
                double value = interpolate(grid, (double) column / PIXELS_PER_CELL, (double) row / PIXELS_PER_CELL);
                picture.setRGB(column, top + row, colour.applyAsInt(value));
            }
        }
    }

    private static double interpolate(Grid grid, double x, double z) {
        int left = (int) x;
        int above = (int) z;
        return blend(
                blend(grid.at(left, above), grid.at(left + 1, above), x - left),
                blend(grid.at(left, above + 1), grid.at(left + 1, above + 1), x - left),
                z - above);
    }

    private static double rootMeanSquare(Grid grid) {
        double sum = 0;
        for (int z = 0; z < grid.depth(); z++) {
            for (int x = 0; x < grid.width(); x++) {
                sum += Math.pow(grid.at(x, z), 2);
            }
        }
        return Math.sqrt(sum / grid.width() / grid.depth());
    }

    /** From sand for slow rock to slate for fast. */
    private static int rockColour(double velocity) {
        double fast = (velocity - VelocityModel.SLOWEST) / (VelocityModel.FASTEST - VelocityModel.SLOWEST);
        return rgb(blend(0.97, 0.16, fast), blend(0.87, 0.22, fast), blend(0.62, 0.38, fast));
    }

    private static int grey(double brightness) {
        return rgb(brightness, brightness, brightness);
    }

    private static int rgb(double red, double green, double blue) {
        return channel(red) << 16 | channel(green) << 8 | channel(blue);
    }

    private static int channel(double level) {
        return (int) Math.round(255 * Math.max(0, Math.min(level, 1)));
    }

    private static double blend(double from, double to, double fraction) {
        return from + (to - from) * fraction;
    }
}
