package dev.offload.examples.cholesky;

import static java.util.Objects.requireNonNull;

import dev.offload.OffloadRuntime;
import dev.offload.Resident;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Factors a matrix whose tiles are residents. The loops are the sequential algorithm's: what may run side by side
 * follows from the order of the calls, and from which tiles they read and write.
 */
public final class Cholesky {
    static final double TOLERANCE = 1e-13;

    private static final int SIZE = 1536;
    private static final int TILE_SIZE = 192;

    private record Position(int i, int j) {}

    private final Map<Position, Resident<double[]>> tiles = new LinkedHashMap<>();

    private Cholesky() {}

    public static void main(String[] arguments) {
        boolean onDevice = List.of(arguments).equals(List.of("--device"));
        if (arguments.length > 0 && !onDevice) {
            System.err.println("usage: Cholesky [--device]");
            System.exit(2);
        }
        Matrix a = Matrix.covariance(SIZE);
        Matrix l;
        try (OffloadRuntime runtime = OffloadRuntime.start()) {
            l = factor(runtime, a, TILE_SIZE, onDevice);
        }
        double residual = a.residualOf(l);
        System.out.printf("%d rows in tiles of %d: the residual is %.1e.%n", SIZE, TILE_SIZE, residual);
        System.exit(residual <= TOLERANCE ? 0 : 1);
    }

    /** Returns the lower triangle L for which L Lᵀ = A. The tiles' size n must divide the matrix's. */
    static Matrix factor(OffloadRuntime runtime, Matrix a, int n, boolean onDevice) {
        int count = a.size / n;
        Cholesky work = new Cholesky();
        try {
            for (int i = 0; i < count; i++) {
                for (int j = 0; j <= i; j++) {
                    work.tiles.put(new Position(i, j), runtime.resident(a.tile(i, j, n)));
                }
            }
            work.callTasks(TilesTasks.on(runtime), count, n, onDevice);
            Matrix l = new Matrix(a.size);
            work.tiles.forEach((position, tile) -> l.setTile(position.i, position.j, n, tile.read()));
            return l;
        } finally {
            work.tiles.values().forEach(Resident::close);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If a task fails, read() throws.
    private void callTasks(TilesTasks tasks, int count, int n, boolean onDevice) {
        for (int k = 0; k < count; k++) {
            tasks.factor(tile(k, k), n);
            for (int i = k + 1; i < count; i++) {
                tasks.solve(tile(i, k), tile(k, k), n);
                for (int j = k + 1; j <= i; j++) {
                    if (onDevice) {
                        tasks.updateOnDevice(tile(i, j), tile(i, k), tile(j, k), n);
                    } else {
                        tasks.update(tile(i, j), tile(i, k), tile(j, k), n);
                    }
                }
            }
        }
    }

    private Resident<double[]> tile(int i, int j) {
        return requireNonNull(tiles.get(new Position(i, j)));
    }
}
