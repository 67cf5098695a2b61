package dev.offload.internal.scheduler.swf;

/**
 * The fields that a simulation needs from one line of a trace. A negative value is unknown.
 *
 * @param processors those requested, or else those allocated
 * @param estimateSeconds the time requested, or else the run time
 */
public record SwfRecord(
        long number, double submitSeconds, double runSeconds, long processors, double estimateSeconds, long partition) {
    public SwfRecord withExactEstimate() {
        return new SwfRecord(number, submitSeconds, runSeconds, processors, runSeconds, partition);
    }
}
