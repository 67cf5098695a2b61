package dev.offload;

/** The sizes at which a {@link Gang} can run. Immutable. */
public final class GangSize {
    private final int min;
    private final int preferred;
    private final int max;

    private GangSize(int min, int preferred, int max) {
        if (min < 1 || preferred < min || max < preferred) {
            throw new IllegalArgumentException("a gang's sizes must be 1 <= min <= preferred <= max, not " + min + ", "
                    + preferred + " and " + max);
        }
        this.min = min;
        this.preferred = preferred;
        this.max = max;
    }

    /** A rigid gang. */
    public static GangSize of(int size) {
        return new GangSize(size, size, size);
    }

    /** A malleable gang. */
    public static GangSize between(int min, int preferred, int max) {
        return new GangSize(min, preferred, max);
    }

    /** The fewest members. */
    public int min() {
        return min;
    }

    /** The number at which it starts, and to which it shrinks for tasks that wait. */
    public int preferred() {
        return preferred;
    }

    /** The most members. */
    public int max() {
        return max;
    }
}
