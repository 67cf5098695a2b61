package dev.offload.examples.solvers;

/**
 * Poisson's equation on a square grid, by the five-point stencil, with a bell-shaped source.
 *
 * @param sourceAt where the source is, from 0 at the left edge to 1 at the right
 */
public record Poisson(int side, double sourceAt) {
    public int cells() {
        return side * side;
    }

    double source(int cell) {
        int row = cell / side;
        double x = (cell % side + 0.5) / side - sourceAt;
        double y = (row + 0.5) / side - 0.4;
        return Math.exp(-50 * (x * x + y * y));
    }
}
