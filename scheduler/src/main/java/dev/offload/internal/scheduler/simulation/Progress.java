package dev.offload.internal.scheduler.simulation;

/** How far a simulated job has come. */
final class Progress {
    private final SimulatedJob simulated;
    private final double startSeconds;
    private final boolean guest;

    /** In seconds at speed 1. */
    private double workLeft;

    private double speed;
    private int slots;
    private double changedSeconds;
    private double workingFromSeconds;
    private boolean paused;
    private double slotSeconds;
    private int resizes;

    Progress(SimulatedJob simulated, double startSeconds, boolean guest) {
        this.simulated = simulated;
        this.startSeconds = startSeconds;
        this.guest = guest;
        this.workLeft = simulated.runSeconds();
        this.changedSeconds = startSeconds;
        this.workingFromSeconds = startSeconds;
    }

    long id() {
        return simulated.job().id();
    }

    boolean isPaused() {
        return paused;
    }

    /** The end of its pause, or else of the job. */
    double nextEventSeconds() {
        return paused ? workingFromSeconds : workingFromSeconds + workLeft / speed;
    }

    void change(int newSlots, double newSpeed, double nowSeconds, double resizeCostSeconds) {
        slotSeconds += slots * (nowSeconds - changedSeconds);
        changedSeconds = nowSeconds;
        if (!paused) {
            workLeft = Math.max(0, workLeft - speed * (nowSeconds - workingFromSeconds));
            workingFromSeconds = nowSeconds;
        }
        // Sizes that are decided at the moment of the start only change the size that it starts at.
        if (newSlots != slots && nowSeconds > startSeconds) {
            resizes++;
            workingFromSeconds += resizeCostSeconds;
            paused = resizeCostSeconds > 0;
        }
        slots = newSlots;
        speed = newSpeed;
    }

    void resume() {
        paused = false;
    }

    Outcome end(double nowSeconds) {
        double held = slotSeconds + slots * (nowSeconds - changedSeconds);
        return new Outcome(simulated, startSeconds, nowSeconds, held, resizes, guest);
    }
}
