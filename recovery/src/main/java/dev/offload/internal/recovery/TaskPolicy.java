package dev.offload.internal.recovery;

/**
 * When to give a task up, and what its outcome means.
 *
 * @param timeoutNanos 0 for none
 * @param repeatable whether it may run again after it has completed
 * @param returnsValue false if its method is void, so that its result tells the program nothing
 * @param keepResult false if a large result is not to be written, unless the host asks for that or runs out of memory
 */
public record TaskPolicy(
        int retries,
        int maxRankDeaths,
        long timeoutNanos,
        boolean repeatable,
        boolean returnsValue,
        boolean keepResult) {
    public TaskPolicy(int retries, int maxRankDeaths, long timeoutNanos) {
        this(retries, maxRankDeaths, timeoutNanos, true, true, true);
    }
}
