package dev.offload.benchmarks.compare;

/**
 * How long to measure.
 *
 * @param warmUpShare the share of the full warm-up
 * @param slowRounds the rounds of what takes seconds each time: launches and kills
 */
record Effort(int rounds, double roundSeconds, int slowRounds, double warmUpShare) {
    static final Effort FULL = new Effort(7, 0.4, 3, 1);
    static final Effort QUICK = new Effort(2, 0.1, 1, 0.05);

    /** How many launches and kills go unrecorded. */
    int slowWarmUps() {
        return (int) warmUpShare;
    }

    /** The same for the rounds of a dataflow. */
    int dataflowWarmUps() {
        return 3 * slowWarmUps();
    }
}
