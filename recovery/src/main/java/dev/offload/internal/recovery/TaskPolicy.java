package dev.offload.internal.recovery;

/**
 * When to give a task up.
 *
 * @param timeoutNanos 0 for none
 */
public record TaskPolicy(int retries, int maxRankDeaths, long timeoutNanos) {}
