package dev.offload.examples.wave;

/** The pulse of a shot: a Ricker wavelet. */
final class Ricker {
    /** Leaves about four cells for the shortest wave in the slowest rock. */
    private static final double PEAK_HERTZ = 18;

    /** Late enough that the pulse starts from silence. */
    static final double DELAY_SECONDS = 1.2 / PEAK_HERTZ;

    private Ricker() {}

    static float at(double seconds) {
        double phase = Math.PI * PEAK_HERTZ * (seconds - DELAY_SECONDS);
        // Math.exp may differ in the last bit between nodes, and between interpreted and compiled code.
        return (float) ((1 - 2 * phase * phase) * StrictMath.exp(-phase * phase));
    }
}
