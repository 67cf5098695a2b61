package dev.offload.internal.input;

import dev.offload.Distribution;

/**
 * Stands among a gang's plain arguments for a distributed one, of which each member asks the host for its part.
 *
 * @param index which of the call's distributed arguments it is
 */
public record Slice(int index, int length, Distribution distribution) {}
