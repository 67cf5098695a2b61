package dev.offload.internal.scheduler.simulation;

/**
 * What became of a job. Slowdowns are against its static run time, so running on fewer slots counts as waiting does.
 *
 * @param slotSeconds the integral of the slots that it held
 * @param guest whether it started on borrowed slots
 */
public record Outcome(
        SimulatedJob simulated,
        double startSeconds,
        double endSeconds,
        double slotSeconds,
        int resizes,
        boolean guest) {
    /** Keeps the shortest jobs from deciding the mean. */
    private static final double SLOWDOWN_BOUND_SECONDS = 10;

    public double waitSeconds() {
        return startSeconds - simulated.job().submitSeconds();
    }

    public double responseSeconds() {
        return endSeconds - simulated.job().submitSeconds();
    }

    public double slowdown() {
        return responseSeconds() / simulated.runSeconds();
    }

    public double boundedSlowdown() {
        return Math.max(1, responseSeconds() / Math.max(SLOWDOWN_BOUND_SECONDS, simulated.runSeconds()));
    }
}
