package dev.offload.internal.input;

import dev.offload.Distribution;
import dev.offload.Input;

/** A primitive array, of which each member of a gang gets its part. */
public record DistributedInput<A>(A array, Distribution distribution) implements Input<A> {}
