package dev.offload.internal.recovery;

import java.util.List;

/**
 * What an attempt returned.
 *
 * @param outputFiles a description of each file that it has staged
 * @param digest that of a value that is not to be kept; or 0
 */
public record Result(Payload value, List<Payload> outputFiles, long digest) {}
