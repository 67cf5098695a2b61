package dev.offload.examples.cholesky;

import dev.offload.DeviceKind;
import dev.offload.In;
import dev.offload.InOut;
import dev.offload.Offload;
import dev.offload.TaskContext;
import dev.offload.device.DeviceArray;
import dev.offload.device.KernelSource;
import dev.offload.device.Range;
import java.util.Arrays;

/** The steps of a Cholesky factorization, on tiles of n by n that hold one row after another. */
final class Tiles {
    private static final KernelSource KERNELS = KernelSource.resource(Tiles.class, "tiles.cu", "tiles.cl");

    private Tiles() {}

    /** Replaces a with the lower triangle l for which l lᵀ = a. */
    @Offload
    static void factor(@InOut double[] a, int n) {
        for (int row = 0; row < n; row++) {
            solveRow(a, row, a, row, n);
            double pivot = a[row * n + row] - dot(a, row * n, a, row * n, row);
            if (!(pivot > 0)) {
                throw new ArithmeticException("the matrix is not positive definite");
            }
            a[row * n + row] = Math.sqrt(pivot);
            Arrays.fill(a, row * n + row + 1, (row + 1) * n, 0);
        }
    }

    /** Replaces a with the x for which x lᵀ = a. */
    @Offload
    static void solve(@InOut double[] a, @In double[] l, int n) {
        for (int row = 0; row < n; row++) {
            solveRow(a, row, l, n, n);
        }
    }

    /** Subtracts a bᵀ from c. Nearly all the work is here. */
    @Offload
    static void update(@InOut double[] c, @In double[] a, @In double[] b, int n) {
        for (int row = 0; row < n; row++) {
            for (int column = 0; column < n; column++) {
                c[row * n + column] -= dot(a, row * n, b, column * n, n);
            }
        }
    }

    /** Takes the same residents. The rank moves a tile between its heap and its device as the tasks need it. */
    @Offload(device = DeviceKind.ANY)
    static void updateOnDevice(
            TaskContext context,
            @InOut DeviceArray<double[]> c,
            @In DeviceArray<double[]> a,
            @In DeviceArray<double[]> b,
            int n) {
        context.device().kernel(KERNELS, "subtract_product").launch(Range.of(n, n), c, a, b, n);
    }

    private static void solveRow(double[] a, int row, double[] l, int columns, int n) {
        for (int column = 0; column < columns; column++) {
            a[row * n + column] =
                    (a[row * n + column] - dot(a, row * n, l, column * n, column)) / l[column * n + column];
        }
    }

    static double dot(double[] a, int startOfA, double[] b, int startOfB, int count) {
        double sum = 0;
        for (int k = 0; k < count; k++) {
            sum += a[startOfA + k] * b[startOfB + k];
        }
        return sum;
    }
}
