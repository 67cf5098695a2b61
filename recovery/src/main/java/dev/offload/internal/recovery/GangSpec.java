package dev.offload.internal.recovery;

/**
 * The sizes at which a gang can run.
 *
 * @param inhibitorNanos how long it runs at one size at least, unless it asks for another itself
 * @param inhibitorIterations the same, in iterations
 */
public record GangSpec(int min, int preferred, int max, long inhibitorNanos, int inhibitorIterations) {}
