package dev.offload.internal.scheduler;

/**
 * What a policy may know of a job.
 *
 * @param estimateSeconds its run time on {@code slots} as its owner guesses it, or {@link #NO_ESTIMATE}
 * @param slots the size that it asks for
 */
public record Job(long id, double submitSeconds, double estimateSeconds, int slots, Sizes sizes, Speedup speedup) {
    public static final double NO_ESTIMATE = Double.POSITIVE_INFINITY;

    /** The sizes at which a job can run. */
    public record Sizes(int min, int preferred, int max) {
        public Sizes {
            if (min < 1 || preferred < min || max < preferred) {
                throw new IllegalArgumentException(
                        "sizes must be 1 <= min <= preferred <= max, not " + min + ", " + preferred + ", " + max);
            }
        }

        public boolean contains(int slots) {
            return min <= slots && slots <= max;
        }
    }

    public Job {
        if (!sizes.contains(slots)) {
            throw new IllegalArgumentException("job " + id + " asks for " + slots + " slots, outside its " + sizes);
        }
        if (!(estimateSeconds > 0)) {
            throw new IllegalArgumentException("job " + id + " has an estimate that is not above 0");
        }
    }

    public boolean isMalleable() {
        return sizes.min() < sizes.max();
    }

    public boolean hasEstimate() {
        return estimateSeconds < NO_ESTIMATE;
    }

    /** Its speed on this many slots, where 1 is the speed at the size that it asks for. */
    public double speedOn(int held) {
        return held == slots ? 1 : speedup.at((double) held / slots);
    }

    public double estimateSecondsOn(int held) {
        return estimateSeconds / speedOn(held);
    }
}
