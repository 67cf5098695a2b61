package dev.offload.examples.cholesky;

import java.util.Random;

/** A square matrix on the host, one row after another. */
final class Matrix {
    final int size;

    private final double[] values;

    Matrix(int size) {
        this.size = size;
        this.values = new double[size * size];
    }

    /** The covariance of a noisy signal at random times, which is positive definite. It is the same on every call. */
    static Matrix covariance(int size) {
        double[] times = new Random(1).doubles(size).toArray();
        Matrix matrix = new Matrix(size);
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                double noise = row == column ? 0.1 : 0;
                matrix.values[row * size + column] = StrictMath.exp(-Math.abs(times[row] - times[column])) + noise;
            }
        }
        return matrix;
    }

    /** A copy of the n by n tile in the ith row and jth column of tiles. */
    double[] tile(int i, int j, int n) {
        double[] tile = new double[n * n];
        for (int row = 0; row < n; row++) {
            System.arraycopy(values, (i * n + row) * size + j * n, tile, row * n, n);
        }
        return tile;
    }

    void setTile(int i, int j, int n, double[] tile) {
        for (int row = 0; row < n; row++) {
            System.arraycopy(tile, row * n, values, (i * n + row) * size + j * n, n);
        }
    }

    /** ‖A − L Lᵀ‖ / ‖A‖ over the lower triangle, in the Frobenius norm. */
    double residualOf(Matrix l) {
        double error = 0;
        double norm = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column <= row; column++) {
                double value = values[row * size + column];
                error += Math.pow(value - Tiles.dot(l.values, row * size, l.values, column * size, size), 2);
                norm += value * value;
            }
        }
        return Math.sqrt(error / norm);
    }
}
